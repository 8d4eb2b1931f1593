"""What pages share: the heading, controls, charts, tables and figures in words."""
