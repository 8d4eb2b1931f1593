"""Clustering that follows arrivals and deletions (the paper's sections 4 and 5)."""
