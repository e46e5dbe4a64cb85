"""Clustering: the methods, the choice of k, the significance test, and the scores."""

from .assessment import Assessment, assess
from .clustering import Clustering
from .communities import louvain
from .curve import Curve, ari_curve
from .recipes import RECIPES, cluster
from .scores import Agreement, agreement, modularity
from .selection.levels import Levels, cluster_levels, suggest_k
from .summary import brokers, cluster_table

__all__ = [
    "RECIPES",
    "Agreement",
    "Assessment",
    "Clustering",
    "Curve",
    "Levels",
    "agreement",
    "ari_curve",
    "assess",
    "brokers",
    "cluster",
    "cluster_levels",
    "cluster_table",
    "louvain",
    "modularity",
    "suggest_k",
]
