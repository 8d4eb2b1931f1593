"""Can these clusters be trusted, and which rows drive them?

Each stage takes (n, d) points in the clustered units, a seed, and optionally the rows' keys and a
`progress` callback. Given the same arguments, all stages speak of the same clusters. Rows are
positions in the points. `words` puts the results into sentences.
"""

from clustering.inspection.influence import Influence, Removal, WhatIf, find_influence, what_if
from clustering.inspection.stages import Clustering, find_clusters
from clustering.inspection.suggestion import Suggestion, suggest_k
from clustering.inspection.verdicts import ClusterVerdict, Verdicts, judge_clusters

__all__ = [
    "ClusterVerdict",
    "Clustering",
    "Influence",
    "Removal",
    "Suggestion",
    "Verdicts",
    "WhatIf",
    "find_clusters",
    "find_influence",
    "judge_clusters",
    "suggest_k",
    "what_if",
]
