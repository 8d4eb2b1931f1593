"""The views of the Stream page."""
