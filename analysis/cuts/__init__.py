"""Two-way cuts: Fiedler thresholds, balanced, local and minimum cuts, the profile and the optimum."""

from .profile import CutProfile, cut_profile
from .rules import FIEDLER_RULES, RULES, partition
from .scoring import Partition, find_cut_edges, score_cut
from .sweeps import Bounds, Sweep, bounds, sweep

__all__ = [
    "FIEDLER_RULES",
    "RULES",
    "Bounds",
    "CutProfile",
    "Partition",
    "Sweep",
    "bounds",
    "cut_profile",
    "find_cut_edges",
    "partition",
    "score_cut",
    "sweep",
]
