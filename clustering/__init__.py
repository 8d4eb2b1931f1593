"""kstable: k-clustering that survives the loss of a few rows, and measures of how well.

Each name loads on first use, so importing the package costs next to nothing.
"""

lazy from clustering.data.reading import read_points
lazy from clustering.estimator import StableKMeans
lazy from clustering.measures.coreset_tv import coreset_deletion_tv, coreset_influence
lazy from clustering.measures.exact import exact_distribution
lazy from clustering.measures.sensitivity import sensitivity
lazy from clustering.measures.tv import deletion_tv, influence
lazy from clustering.methods.online.replay import replay
lazy from clustering.methods.online.stream import Stream
lazy from clustering.methods.race import dl_sampling
lazy from clustering.methods.table import fit
lazy from clustering.methods.transform import cluster_coreset, coreset

__all__ = [
    "StableKMeans",
    "Stream",
    "cluster_coreset",
    "coreset",
    "coreset_deletion_tv",
    "coreset_influence",
    "deletion_tv",
    "dl_sampling",
    "exact_distribution",
    "fit",
    "influence",
    "read_points",
    "replay",
    "sensitivity",
]
