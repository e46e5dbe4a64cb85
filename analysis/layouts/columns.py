"""Positions from two numeric node columns."""

import numpy as np
import pandas as pd

from ..errors import EigencutError
from ..graph import Graph
from ..notes import make_warning
from ..text.wording import format_count
from .geometry import Drawing, Points, sample_disk

_MAP_COLUMNS = (("longitude", "latitude"), ("lon", "lat"), ("long", "lat"), ("lng", "lat"))
_DEFAULT_COLUMNS = (("x", "y"), *_MAP_COLUMNS)
_DEFAULT_NAMES = {name for pair in _DEFAULT_COLUMNS for name in pair}
_MIN_DISTINCT_FRACTION = 0.5  # of the nodes need distinct positions for this layout to be the default
_FILL_ROUNDS = 8
_USE_SPRING = {"Use the spring layout": {"layout": "spring"}}


def list_numeric_columns(graph: Graph) -> list[str]:
    return [
        str(name) for name in graph.listed_attributes if _get_numeric_column(graph, str(name)) is not None
    ]


def has_positions(graph: Graph) -> bool:
    """Whether the default columns give most nodes distinct positions. Some programs write 0, 0 for all."""
    if not (names := _find_default_columns(graph)):
        return False
    points = _read_points(graph, *names)
    return len(pd.unique(points[np.isfinite(points)])) > max(1, _MIN_DISTINCT_FRACTION * len(graph))


def draw_from_columns(graph: Graph, x_column: str | None = None, y_column: str | None = None) -> Drawing:
    """A node with a missing value gets its neighbors' mean position, or else a row below the drawing."""
    defaults = _find_default_columns(graph) or (None, None)
    x_name, y_name = x_column or defaults[0], y_column or defaults[1]
    if x_name is None or y_name is None:
        raise EigencutError(
            "This graph has no columns x and y. Choose two numeric node columns, or use another layout.",
            _USE_SPRING,
        )
    points = _read_points(graph, x_name, y_name)
    missing = int((~np.isfinite(points)).sum())
    if missing == len(graph):
        raise EigencutError(f"No node has both “{x_name}” and “{y_name}”. Choose other columns.", _USE_SPRING)
    if (x_name.lower(), y_name.lower()) in _MAP_COLUMNS:
        points = _project_degrees(points)
    elif y_name == "y" and graph.report.y_down:
        points = points.conj()
    if not missing:
        return Drawing(points)
    note = f"Positions are made up for {format_count(missing, 'node')} without “{x_name}” or “{y_name}”."
    return Drawing(_fill_missing(graph, points), (make_warning(note),))


def _project_degrees(points: Points) -> Points:
    """The equirectangular projection at the median latitude. Values that are not degrees are unchanged."""
    known = points[np.isfinite(points)]
    if np.abs(known.imag).max() > 90 or np.abs(known.real).max() > 360:
        return points
    crosses_antimeridian = np.ptp(known.real % 360) < 180 < np.ptp(known.real)
    longitude = points.real + 360 * (crosses_antimeridian & (points.real < 0))
    return longitude * np.cos(np.radians(np.median(known.imag))) + 1j * points.imag


def _find_default_columns(graph: Graph) -> tuple[str, str] | None:
    columns = [str(name) for name in graph.attributes.columns.tolist()]
    columns = [name for name in columns if name.lower() in _DEFAULT_NAMES]
    names = {name.lower(): name for name in reversed(columns) if _get_numeric_column(graph, name) is not None}
    return next(((names[x], names[y]) for x, y in _DEFAULT_COLUMNS if x in names and y in names), None)


def _get_numeric_column(graph: Graph, name: str) -> pd.Series | None:
    """A column with few distinct integers, such as a small grid's coordinates, may be categorical."""
    column = graph.attributes.get(name)
    if column is not None and isinstance(column.dtype, pd.CategoricalDtype):
        numbers = pd.to_numeric(column.cat.categories.to_series(), errors="coerce")
        return None if numbers.hasnans else pd.Series(np.append(numbers, np.nan)[column.cat.codes])
    return column if column is not None and pd.api.types.is_any_real_numeric_dtype(column) else None


def _read_points(graph: Graph, *names: str) -> Points:
    points = np.empty((len(graph), 2))
    for axis, name in enumerate(names):
        if (column := _get_numeric_column(graph, name)) is None:
            raise EigencutError(
                f"This graph has no numeric node column “{name}”. Choose another.", _USE_SPRING
            )
        points[:, axis] = column.to_numpy(float, na_value=np.nan)
    return points.view(complex).ravel()


def _fill_missing(graph: Graph, points: Points) -> Points:
    known = np.isfinite(points)
    corner, width = points[known].real.min() + 1j * points[known].imag.min(), np.ptp(points[known].real) or 1
    points, adjacent = np.where(known, points, 0), graph.undirected.astype(bool).astype(float)
    jitter = sample_disk(len(points), np.random.default_rng(0)) * width / 30
    for _ in range(_FILL_ROUNDS):
        counts = adjacent @ known
        reached = ~known & (counts > 0)
        points[reached] = (adjacent @ points)[reached] / counts[reached] + jitter[reached]
        known |= reached
    points[~known] = corner + width * (np.linspace(0, 1, (~known).sum()) - 0.08j)
    return points
