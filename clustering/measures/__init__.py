"""Measurements of the algorithms: TV distances, traces, resampling and matching."""
