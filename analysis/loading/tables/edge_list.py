"""Tables with one edge a row, or one node and its neighbors or choices a row."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import EigencutError
from ...graph import Bools, Ints
from ...text.wording import format_count, format_list
from ..limits import Limits
from ..numbers import normalize_ids
from ..questions import Question
from ..records import Records, format_lines, make_parse_error, quote_text, to_texts
from .cells import Rows, as_arrow, as_series, is_among
from .column_names import extract_noun, is_id, is_label, match_weight_name, pair_names
from .columns import EDGE_NAME
from .layout import split_mistyped_pair
from .missing_codes import Endpoints, mask_missing_names
from .name_lists import DELIMITERS, are_lists, find_delimiter, split_names
from .table import Candidate, Table

_DIRECTION = re.compile(r"\s*(?:#\s*(?=(?:un)?directed\b)|%\s*(?=(?:a?sym|bip)\b))(\w+)", re.IGNORECASE)


def read_edges(table: Table, candidate: Candidate, limits: Limits) -> Records:
    is_list, indices = candidate.shape == "edges", [column.index for column in candidate.columns]
    # In an adjacency list, a short first row is data and not a title.
    rows = table.body if indices or table.has_header else table.all_rows[: table.stop]
    stated = next((match[1].lower() for match in map(_DIRECTION.match, rows.comments) if match), None)
    endpoints = _extract_endpoints(rows, indices, is_list, is_bipartite=stated == "bip")
    endpoints, blanks = _fill_sources(table, endpoints) if is_list else (endpoints, None)
    list_separator = table.options["list_separator"] or _infer_list_separator(endpoints)
    endpoints = (
        _split_lists(endpoints, DELIMITERS[list_separator], limits) if list_separator != "none" else endpoints
    )
    are_nodes = not is_list or (not endpoints.is_edge_per_row and _is_row_per_node(table, candidate))
    roles = _assign_roles(table, candidate, are_nodes)
    columns = table.to_frame([index for index, role in roles.items() if role in ("edge", "weight")])
    columns = columns if indices else pd.DataFrame(index=pd.RangeIndex(len(rows)))
    if len(endpoints.row) != len(rows):  # a row's cells are copied to each of its edges
        cells = (endpoints.names[endpoints.keys].to_series(), *(to_texts(columns[name]) for name in columns))
        lengths = (column.str.len().fillna(0).to_numpy() for column in cells)
        limits.check_bytes(int(sum(length[endpoints.row].sum() for length in lengths)) // 2)
        columns = columns.iloc[endpoints.row].reset_index(drop=True)
    records = Records(
        rows.format if is_list else f"{rows.format} ({candidate.shape})",
        pd.Series(endpoints.source, copy=False),
        pd.Series(endpoints.target, copy=False),
        columns,
        pd.Series(endpoints.names, copy=False),
        directed=None if stated is None else stated in ("directed", "asym"),  # from a SNAP or KONECT comment
        lines=rows.lines if endpoints.is_edge_per_row else rows.lines[endpoints.row],
        unit=rows.unit,
        implicit_options={"list_separator": list_separator, "blank_sources": blanks or "skip"},
    )
    records.options |= {"blank_sources": blanks} if blanks else {}
    if node_indices := [index for index, role in roles.items() if role == "node"]:
        first_rows = ~pd.Series(endpoints.keys).duplicated().to_numpy()
        node_columns = table.to_frame(node_indices).set_axis(endpoints.keys)[first_rows]
        records.node_columns = node_columns.reindex(range(len(endpoints.names)))
    weight_names = [quote_text(name) for name in records.node_columns.columns if match_weight_name(name)]
    if len(weight_names) == len(indices) - 1 > 1:  # one for each nomination
        records.warn(
            f"Took {format_list(weight_names)} as node columns. As weights, they need a row per edge."
        )
    _drop_non_edges(table, candidate, records, endpoints)
    if roles and (table.roles or node_indices or table.has_row_names):
        explicit = {index: role for index, role in roles.items() if role in ("node", "ignore")}
        explicit |= dict.fromkeys(indices[1:] * (not is_list), "nomination")
        records.options["roles"] = table.format_roles(explicit)
    if is_list:
        _assign_weight_column(table, records)
        records.endpoint_names = candidate.columns[0].name, candidate.columns[-1].name
        records.two_mode = _infer_modes(table, candidate, records)
        records.implicit_options["two_mode"] = str(bool(records.two_mode)).lower()
    return records


def _is_row_per_node(table: Table, candidate: Candidate) -> bool:
    """Whether the rows are the sources themselves, as papers are that list their references."""
    if table.options["weight_column"] not in (None, "none") or "weight" in map(str.casefold, table.header):
        return False
    source, target = candidate.columns[0], candidate.columns[-1]
    is_identifier = is_id(source.name) or is_label(source.name)
    return table.named is None and source.is_key and (is_identifier or target.is_reference_to(source))


def _assign_roles(table: Table, candidate: Candidate, are_nodes: bool) -> dict[int, str]:
    if candidate.shape == "adjacency":
        return {}
    roles = dict.fromkeys(range(len(table.names)), "node" if are_nodes else "edge")
    roles |= {0: "ignore"} if table.has_row_names else {}
    return roles | table.roles | {column.index: "endpoint" for column in candidate.columns}


def _extract_endpoints(rows: Rows, indices: list[int], is_list: bool, is_bipartite: bool) -> Endpoints:
    if not indices:
        row, _, targets = rows.find_nonempty(1)
        names, codes = _encode_names(as_arrow(pd.concat([rows.get_column(0), to_texts(targets).fillna("")])))
        return Endpoints(names, codes[: len(rows)], row, codes[len(rows) :])
    cells = rows.take_columns(indices)
    if is_list and len(indices) == 1:
        cells = as_arrow(to_texts(as_series(cells).str.extract(EDGE_NAME).stack()).fillna(""))
    if is_bipartite and len(indices) == 2:  # KONECT numbers both sides from 1
        ids = as_series(cells)
        cells = as_arrow((to_texts(np.tile(["L", "R"], len(rows))) + ids).where(ids != "", ""))
    names, codes = _encode_names(cells)
    codes = codes.reshape(len(rows), -1)
    is_edge_per_row = codes.shape[1] == 2
    row = np.arange(len(rows)) if is_edge_per_row else np.arange(len(rows)).repeat(codes.shape[1] - 1)
    return Endpoints(names, codes[:, 0].copy(), row, codes[:, 1:].ravel(), is_edge_per_row)


def _encode_names(cells: pa.Array) -> tuple[pd.Index, Ints]:
    """The unique names in order of appearance, and each cell's index among them."""
    if serials := _encode_serials(cells):
        return serials
    encoded = cells.dictionary_encode()
    codes, written = np.asarray(encoded.indices), as_series(encoded.dictionary)
    if (plain := normalize_ids(written)) is written:
        return pd.Index(written), codes
    merged, names = pd.factorize(plain)
    return names, merged.astype(np.int32)[codes]


def _encode_serials(cells: pa.Array) -> tuple[pd.Index, Ints] | None:
    """`_encode_names` for small integers, by a lookup array, which is faster than a hash table."""
    if not "".join(cells[:20].to_pylist()).isdecimal():
        return None
    try:
        serials = np.asarray(cells.cast(pa.uint32()))
    except pa.ArrowInvalid:
        return None
    if (largest := int(serials.max())) > len(serials):
        return None
    digits = len(serials) + sum(
        np.count_nonzero(serials >= 10**power) for power in range(1, len(str(largest)))
    )
    if digits != np.sum(np.asarray(pc.binary_length(cells))):  # leading zeros, as in 007
        return None
    serials, first = serials.astype(np.intp), np.full(largest + 1, len(serials), np.int32)
    np.minimum.at(first, serials, np.arange(len(serials), dtype=np.int32))
    distinct = serials.take(np.sort(first[first < len(serials)]))
    first[distinct] = np.arange(len(distinct))
    return pd.Index(as_series(pa.array(distinct).cast(cells.type))), first.take(serials)


def _fill_sources(table: Table, endpoints: Endpoints) -> tuple[Endpoints, str | None]:
    """Forward-fill the blank sources of a pivot table. Also returns the option `blank_sources`."""
    treatment = table.options["blank_sources"]
    if not (is_blank := np.asarray(pc.binary_length(as_arrow(endpoints.names))) == 0).any():
        return endpoints, None
    is_named = ~is_blank[endpoints.keys]
    is_gap = ~is_named & ~is_blank[endpoints.target]
    are_grouped = is_named[0] and np.diff(endpoints.keys[is_named]).all()
    if not treatment and are_grouped and is_gap.sum() >= max(len(is_gap) / 4, 3):
        raise Question(
            f"{table.body.locate_row(int(is_gap.argmax())).capitalize()}: the source is blank, as in a pivot "
            "table that does not repeat it. Say whether it is the one above.",
            {
                "It is the source above": {"blank_sources": "repeat"},
                "Skip such rows": {"blank_sources": "skip"},
            },
            "blank_sources",
        )
    if treatment == "repeat":
        endpoints = endpoints._replace(
            keys=endpoints.keys[np.maximum.accumulate(np.arange(len(is_named)) * is_named)]
        )
    return endpoints, treatment


def _infer_list_separator(endpoints: Endpoints) -> str:
    """A cell such as "Bo, Cy" stands for several edges, if its names are sources or recur."""
    sample = [name[:2000] for name in {*as_arrow(endpoints.names).take(endpoints.target[:300]).to_pylist()}]
    if not (delimiter := find_delimiter(sample)):
        return "none"
    keys = endpoints.names[endpoints.keys]
    lists = [cell for cell in sample if delimiter in cell or cell[:1] == "["]
    items = [name for cell in lists for name in split_names(cell, delimiter)]
    in_keys = keys.str.contains(delimiter, regex=False).mean()  # there it is part of a name or title
    are_keys = not in_keys and to_texts(items).isin(keys.unique()).mean() > 0.7
    is_list = are_keys or (in_keys < 0.5 and are_lists(sample))
    return next((name for name, mark in DELIMITERS.items() if is_list and mark == delimiter), "none")


def _split_lists(endpoints: Endpoints, delimiter: str, limits: Limits) -> Endpoints:
    keys = endpoints.names[endpoints.keys]
    counts = np.asarray(endpoints.names.str.count(re.escape(delimiter)))[endpoints.target] + 1
    limits.check_edges(int(counts.sum()))
    pieces = (
        name for cell in endpoints.names[endpoints.target].tolist() for name in split_names(cell, delimiter)
    )
    names, codes = _encode_names(as_arrow(pd.concat([to_texts(keys), to_texts(pieces)])))
    return Endpoints(names, codes[: len(keys)], endpoints.row.repeat(counts), codes[len(keys) :])


def _drop_non_edges(table: Table, candidate: Candidate, records: Records, endpoints: Endpoints) -> None:
    """Drop rows that lack an endpoint or repeat the header, and order the nodes by first edge."""
    is_list, source, target = candidate.shape == "edges", endpoints.source, endpoints.target
    absent = mask_missing_names(table, endpoints, records, is_list)
    titles = (table.names[column.index] for column in candidate.columns if table.header)
    is_title = is_among(as_arrow(endpoints.names), [title for title in titles if not title.isdigit()])
    if is_list and not absent.any() and is_title.sum() < 2 and endpoints.is_edge_per_row:
        return
    keep = ~(absent[source] | absent[target] | (is_title[source] & is_title[target]))
    keys = endpoints.keys
    alone = _report_skipped(table, records, endpoints, keep, absent) if is_list else keys[~absent[keys]]
    order = pd.unique(np.concatenate([np.column_stack([source, target])[keep].ravel(), alone]))
    new_index = np.zeros(len(endpoints.names), np.int32)
    new_index[order] = np.arange(len(order))
    records.source, records.target = pd.Series(new_index[source[keep]]), pd.Series(new_index[target[keep]])
    records.nodes = to_texts(endpoints.names[order])
    records.node_columns = records.node_columns.reindex(order)
    records.edge_columns, records.lines = records.edge_columns[keep], np.asarray(records.lines)[keep]


def _report_skipped(table: Table, records: Records, endpoints: Endpoints, keep: Bools, absent: Bools) -> Ints:
    """Add notes for the skipped rows, and return the nodes that are alone on a row."""
    if not keep.any():
        raise EigencutError(
            "No row has both a source and a target. Choose other columns, or correct the file."
        )
    source, target, lines = endpoints.source, endpoints.target, np.asarray(records.lines)
    lone = absent[source] != absent[target]
    lone[lone] = ((beside := records.edge_columns[lone]).isna() | (beside == "")).all(axis=1)
    alone = np.where(absent[source], target, source)[lone]
    linked = endpoints.names[pd.unique(np.concatenate([source[keep], target[keep]]))]
    for line, name in zip(lines[lone][:100], endpoints.names[alone[:100]], strict=True):
        if not table.shape and name not in linked and any(end in linked for end in split_mistyped_pair(name)):
            cause = f"{quote_text(name)} is not written like the other edges. Use the same separator."
            raise make_parse_error(f"{records.unit} {line:,}", cause, {"It is one node": {"shape": "edges"}})
    repeated = ~keep & ~absent[source] & ~absent[target]
    for rows, reason in [
        (lone, "with one name only, which is kept as a node"),
        (repeated, "repeating the header"),
        (~keep & ~lone & ~repeated, "without a source or a target"),
    ]:
        if count := int(rows.sum()):
            records.notes.append(
                f"Skipped {format_count(count, 'row')} {reason} ({format_lines(lines[rows], records.unit)})."
            )
    records.skipped = int((~keep).sum())
    return alone


def _assign_weight_column(table: Table, records: Records) -> None:
    """Apply the roles `weight` and `edge`. Without them, the weight is chosen during assembly."""
    is_declined = any(
        match_weight_name(column.name) or not column.name for column in table.get_by_role("edge")
    )
    explicit = (table.names[column.index] for column in table.get_by_role("weight"))
    records.weight_column = next(explicit, "none" if is_declined else None)


def _infer_modes(table: Table, candidate: Candidate, records: Records) -> tuple[str, str] | None:
    """Columns that are named differently, repeat their values and share none hold two kinds of node."""
    source, target = candidate.columns[0], candidate.columns[-1]
    kinds = extract_noun(source.name), extract_noun(target.name)
    if not all(kinds) or kinds[0] == kinds[1]:
        return None
    if candidate.options.get("two_mode") == "true" or table.options["two_mode"]:
        return kinds
    do_repeat = min(source.repeats, target.repeats) > 0 or target.has_lists
    is_likely = do_repeat and not pair_names([source.name, target.name])
    return kinds if is_likely and not np.isin(records.source, records.target).any() else None
