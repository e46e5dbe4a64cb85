"""Tables in which each row is a point, which is joined to its nearest neighbors."""

import numpy as np
import pandas as pd

from ...edges import concat_columns
from ...errors import EigencutError
from ...text.wording import format_count, format_list
from ...transforms.points import build_neighbor_edges, choose_neighbor_count, choose_scaling, scale_points
from ..limits import Limits
from ..numbers import parse_numbers, require_numbers
from ..questions import make_choice
from ..records import Records, make_parse_error, make_serial_ids, quote_text
from .column_names import is_id, is_label
from .node_rows import find_measurements
from .table import Candidate, Table

_MAX_NODE_COLUMNS = 50  # more measurements are not copied to the node table
_MAX_MEASUREMENT = 1e150  # a larger one's square could overflow
_SCALING_PHRASES = {"range": "scaled to their range", "standard": "standardized", "none": "as they are"}


def read_points(table: Table, candidate: Candidate, limits: Limits) -> Records:
    limits.check_nodes(len(table.body))
    columns = table.all_columns
    measured = [column.index for column in find_measurements(table, columns)]
    if not measured:
        raise EigencutError("No column holds measurements. Give some numeric columns that role.")
    values = _parse_measurements(table, measured)
    excluded = {*measured, *(index for index, role in table.roles.items() if role == "ignore")}
    others = [column for column in columns if column.index not in excluded]
    keys = table.get_by_role("source") or [
        column
        for column in others
        if column.is_key
        and (column.index == 0 or column.kind == "text" or is_id(column.name) or is_label(column.name))
    ]
    ids = table.body.get_column(keys[0].index) if keys else None
    if ids is None or not ids.is_unique or (ids == "").any():
        keys, ids = [], None
    described = table.to_frame([column.index for column in others if column not in keys[:1]])
    records = _connect_points(table, values, ids, described, limits)
    roles = dict.fromkeys(measured, "measurement") | {column.index: "source" for column in keys[:1]}
    records.options["roles"] = table.format_roles(roles)
    codes = [column.index for column in others if column.is_code and column.index not in table.roles]
    if codes and not table.get_by_role("measurement"):
        names = format_list([quote_text(table.names[index]) for index in codes])
        with_codes = {"roles": table.format_roles(roles | dict.fromkeys(codes, "measurement"))}
        readings = {f"Classes in {names}": {"roles": records.options["roles"]}, "Measurements": with_codes}
        records.choices.append(make_choice("measurements", readings, "A few consecutive integers repeat."))
    return records


def _parse_measurements(table: Table, indices: list[int]) -> pd.DataFrame:
    others, names = {}, pd.Index(table.names)
    for name, cells in table.to_frame(np.setdiff1d(indices, table.block.columns).tolist()).items():
        numbers = parse_numbers(cells, table.options["decimal"], table.rows.has_semicolons)
        require_numbers(numbers, cells, table.body.locate_row, ignorable=False, noun="measurement")
        others[name] = numbers.values
    block = table.block.set_axis(names[table.block.columns], axis=1)
    return pd.concat([block, pd.DataFrame(others)], axis=1)[names[indices]]


def _connect_points(
    table: Table, values: pd.DataFrame, ids: pd.Series | None, node_columns: pd.DataFrame, limits: Limits
) -> Records:
    """`values` are floats, or NaN if missing. Without `ids` the rows are numbered from 0."""
    values, options = values.dropna(axis=1, how="all"), table.options
    _require_finite(values)
    is_missing, treatment = values.isna(), options.get("missing_measurements") or "median"
    keep = ~(is_missing.any(axis=1) if treatment == "drop" else is_missing.all(axis=1)).to_numpy()
    values = values[keep]
    if len(values) < 2 or not values.size:
        raise EigencutError(
            "A graph of points needs at least two rows of numbers. Check the table's columns."
        )

    metric = options.get("metric") or "euclidean"
    scaling = options.get("scaling") or choose_scaling(metric)
    neighbors = min(options.get("neighbors") or choose_neighbor_count(len(values)), len(values) - 1)
    limits.check_edges(len(values) * neighbors // 2)
    filled = values.fillna(values.median()) if is_missing.any(axis=None) else values
    points = scale_points(filled.to_numpy(), scaling, metric)
    edges = build_neighbor_edges(points, neighbors, metric)

    columns = node_columns.reset_index(drop=True).reindex(range(len(keep)))[keep]
    columns = _add_measurements(columns, values, filled)
    records = Records(
        f"{table.rows.format} (points)",
        pd.Series(edges.source),
        pd.Series(edges.target),
        pd.DataFrame({"weight": edges.weight}),
        (make_serial_ids(len(keep), 0) if ids is None else ids)[keep].reset_index(drop=True),
        columns,
        directed=False,
        unordered=True,
        declares_nodes=True,
        weights="strength",
        points=points,
        is_neighbor_graph=True,
        options={"shape": "points", "neighbors": str(neighbors), "metric": metric, "scaling": scaling},
    )
    names = format_list([*map(quote_text, values.columns.tolist())])
    records.notes.append(
        f"Joined each of {len(values):,} points to its {format_count(neighbors, 'nearest neighbor')}, "
        f"by {metric} distance in {format_count(values.shape[1], 'column')} ({names}) "
        f"{_SCALING_PHRASES[scaling]}."
    )
    if is_missing.any(axis=None):
        records.options["missing_measurements"] = treatment
        if count := int(is_missing[keep].sum().sum()):
            text = f"Filled {format_count(count, 'missing measurement')} with the column's median."
            records.warn(text, {"Leave those rows out": {"missing_measurements": "drop"}})
        if count := int((~keep).sum()):
            records.warn(f"Left out {format_count(count, 'row')} for missing measurements.")
    return records


def _require_finite(values: pd.DataFrame) -> None:
    for row, column in np.argwhere((values > _MAX_MEASUREMENT) | (values < -_MAX_MEASUREMENT))[:1]:
        value, name = values.iloc[row, column], quote_text(values.columns[column])
        cause = f"{value:g} in {name} is too large to measure a distance from. Correct it, or clear it."
        raise make_parse_error(f"point {row + 1:,}", cause)


def _add_measurements(columns: pd.DataFrame, values: pd.DataFrame, filled: pd.DataFrame) -> pd.DataFrame:
    """Two measurements are also x and y, so that the points are drawn where they are."""
    if values.shape[1] == 2 and set(values) != {"x", "y"}:
        has_names = not values.columns.str.fullmatch(r"[xXyY]|(column )?\d").all()
        values = concat_columns(filled.set_axis(["x", "y"], axis=1), values if has_names else values[[]])
    if values.shape[1] > _MAX_NODE_COLUMNS:
        return columns
    both = concat_columns(values, columns)
    return both[[*both.columns[values.shape[1] :], *values]]
