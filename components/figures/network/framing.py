"""The visible range of a layout, and the positions of group labels."""

from typing import Any

import numpy as np
from scipy import ndimage

from ....analysis.graph import Floats
from ...theme import Style, blend_colors
from ..scales import sample_array
from ..scene import Groups

_MAX_UNCROPPED_NODE_COUNT = 400
_OUTLIER_FRACTION = 0.005  # of the nodes, which may lie beyond each side of the frame
_MARGIN_FRACTION = 0.08  # of the extent without outliers
_GRID_SIZE = 48
_MAX_LABEL_COUNT = 40
_MIN_PURITY = 0.4  # the fraction of the nodes under a label that must belong to its group


def compute_frame(points: Floats, outlier_fraction: float = _OUTLIER_FRACTION) -> list[list[float]]:
    """The ranges of x and y that contain all points except distant outliers."""
    low, high = points.min(axis=0), points.max(axis=0)
    if len(points) > _MAX_UNCROPPED_NODE_COUNT:
        first, last = np.quantile(sample_array(points), [outlier_fraction, 1 - outlier_fraction], axis=0)
        margin = _MARGIN_FRACTION * (last - first).max()
        if margin > 0:
            low, high = np.maximum(low, first - margin), np.minimum(high, last + margin)
    return np.column_stack([low, high]).tolist()


def build_group_labels(style: Style, groups: Groups, points: Floats) -> list[dict[str, Any]]:
    """Each large group's name, on a node where the group is densest. A scattered group gets none."""
    nodes = sample_array(np.flatnonzero(groups.codes >= 0))
    if not nodes.size:
        return []
    codes, (low, high) = groups.codes[nodes], np.transpose(compute_frame(points[nodes]))
    scaled = (points[nodes] - low) / ((high - low).max() or 1) * (_GRID_SIZE - 1)
    cells = np.ravel_multi_index(tuple(np.rint(scaled).astype(int).T), (_GRID_SIZE, _GRID_SIZE), mode="clip")

    def compute_density(indices: Any) -> Floats:
        counts = np.bincount(cells[indices], minlength=_GRID_SIZE**2).reshape(_GRID_SIZE, _GRID_SIZE)
        return ndimage.gaussian_filter(counts.astype(float), 1.2, mode="constant").ravel()

    total, palette, sizes = compute_density(slice(None)) + 1e-9, groups.get_palette(style), np.bincount(codes)
    labels = []
    for code in np.argsort(-sizes, kind="stable")[:_MAX_LABEL_COUNT].tolist():
        members = np.flatnonzero(codes == code)
        if len(members) < max(3, len(nodes) / 200):
            break
        density = compute_density(members)[cells[members]]
        purity = density / total[cells[members]]
        best = (density * purity).argmax()
        if purity[best] >= _MIN_PURITY and np.median(purity) >= _MIN_PURITY / 2:
            name = groups.names[code]
            text = f"{groups.title or 'group'} {name}" if name.isdecimal() else name
            color, minor = blend_colors((palette[code], style.text), 0.5), style.is_minor(palette[code])
            labels.append({"node": int(nodes[members[best]]), "text": text, "color": color, "minor": minor})
    return labels
