"""The views of the Sensitivity page."""
