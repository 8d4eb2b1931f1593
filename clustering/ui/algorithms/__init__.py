"""The views of the Algorithms page."""
