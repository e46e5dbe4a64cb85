"""Errors and remedies for weights that an analysis cannot use."""

import numpy as np

from .errors import IGNORE_WEIGHTS, EigencutError

NEGATIVE_WEIGHT_REMEDIES = {
    "Drop negative weights": {"negative": "drop"},
    "Take weights by size": {"negative": "absolute"},
}
_NEIGHBOR_REMEDIES = {
    "Keep 10 nearest neighbors": {"neighbors": "10", "matrix_kind": "distance", "weights": ""}
}


def make_weight_error(
    edge: str, value: float, meaning: str, is_nearly_complete: bool, matrix_kind: str | None
) -> EigencutError:
    """For an edge whose weight `value` is negative, a zero distance or an infinite capacity."""
    if value == np.inf:
        return EigencutError(
            f"The edge {edge} has an infinite capacity, which only the s–t cut and the minimum cut can use. "
            "Choose one of them, or ignore the weights.",
            IGNORE_WEIGHTS,
        )
    advice, remedies = "ignore the weights", (NEGATIVE_WEIGHT_REMEDIES if value < 0 else {}) | IGNORE_WEIGHTS
    # A nearly complete graph has no structure without its weights, so do not offer to ignore them.
    if value < 0 and is_nearly_complete:
        advice, remedies = "drop the negative ones", NEGATIVE_WEIGHT_REMEDIES
    elif value == 0 and matrix_kind == "distance":
        advice, remedies = "keep each node's nearest neighbors", _NEIGHBOR_REMEDIES
    return EigencutError(
        f"The edge {edge} has {meaning} {value:g}, and this analysis needs positive weights. "
        f"Correct the file, or {advice}.",
        remedies,
    )
