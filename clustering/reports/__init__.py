"""An inspection as text, JSON, CSV and HTML, all from one result."""
