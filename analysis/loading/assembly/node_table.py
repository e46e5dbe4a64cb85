"""Joining a separate table of nodes to a graph."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...errors import EigencutError
from ...graph import Bools
from ...notes import Note
from ...text.wording import format_count, format_list
from ..list_options import join_list, split_list
from ..numbers import normalize_ids
from ..records import Options, Records, is_row_counter, make_parse_error, quote_text, to_texts
from ..tables.blocks import mask_integer_columns, parse_block, select_measurements
from ..tables.cells import Rows, as_arrow
from ..tables.column_names import choose_column, is_generic, is_id, is_label, is_remark, is_total, make_unique
from ..tables.header import count_subheaders, is_header_short
from ..tables.layout import count_title_rows
from .numbering import IndexedNodes


def join_node_table(
    nodes: IndexedNodes, table: Rows | pd.DataFrame, records: Records, options: Options
) -> IndexedNodes:
    """Add the table's columns to the nodes, matching by id or else by label."""
    ids, columns, source, target = nodes
    names = {"id": pd.Series(ids)}
    if label := next((name for name in columns.columns if is_label(name)), None):
        labels = {"label": to_texts(columns[label])}
        names = labels | names if records.numbered else names | labels
    table = _from_rows(table, names) if isinstance(table, Rows) else _from_frame(table)
    key, kind = _choose_key(table, names, options["key_column"])
    records.options["key_column"] = key
    written = _as_ids(table[key], names[kind]).fillna("")
    keys = _match_loosely(written, names[kind])
    first = table.columns[0]
    if first in ("column 1", "index") and first != key and is_row_counter(to_texts(table[first])):
        table = table.drop(columns=first)
    notes = records.notes
    if codes := split_list(options["missing"] or records.options.get("missing")):
        records.options["missing"] = join_list(codes)
        table = table if codes == ["none"] else _mask_codes(table, codes)
    notes.append(f"Joined the node table's column {quote_text(key)} to the nodes' {kind}s.")
    if (is_respelled := keys != written).any():
        reason = "to a node that differs only in letter case, spaces or leading zeros"
        notes.append(f"Matched {_describe_rows(written[is_respelled], reason)}.")
    repeated, blank = (keys.duplicated() & (keys != "")).to_numpy(), (keys == "").to_numpy()
    if repeated.any():
        records.warn(f"Skipped {_describe_rows(keys[repeated], 'repeating an earlier id')}.")
    if blank.any():
        notes.append(
            f"Skipped {format_count(int(blank.sum()), 'row')} of the node table without {quote_text(key)}."
        )
    table, index = table[~repeated & ~blank], pd.Index(keys[~repeated & ~blank])

    rows = index.get_indexer(pd.Index(names[kind]))
    if (rows < 0).any():
        lacking = names[kind][rows < 0]
        description = f"{format_count(len(lacking), 'node')} ({format_list(lacking.tolist())})"
        records.warn(f"The node table has no row for {description}.")
    extra = np.flatnonzero(~_is_in(index, names[kind]) & ~_is_in(index, ids))
    footer = [
        row for row in extra[-5:] if row >= len(index) - 5 and (is_total(index[row]) or is_remark(index[row]))
    ]
    if footer:
        notes.append(
            f"Left out the node table's footer ({format_list([quote_text(index[row]) for row in footer])})."
        )
        extra = np.setdiff1d(extra, footer)
    if extra.size:
        keeps = (
            options["unmatched"] == "keep"
            if options["unmatched"]
            else records.keeps_unmatched or not records.declares_nodes
        )
        records.options["unmatched"], other = ("keep", "drop") if keeps else ("drop", "keep")
        description = _describe_rows(pd.Series(index[extra]), "matching nothing in the graph")
        text = f"{'Kept as isolated nodes' if keeps else 'Left out'}: {description}."
        remedy = {"Leave them out" if keeps else "Add them as isolated nodes": {"unmatched": other}}
        notes.append(Note(text, "routine" if options["unmatched"] else "warning", remedy))
        extra = extra if keeps else extra[:0]

    rows, all_ids = np.concatenate([rows, extra]), ids.append(index[extra])
    added = table.drop(columns=key).reset_index(drop=True).reindex(rows).reset_index(drop=True)
    merged = columns.reset_index(drop=True).reindex(range(len(rows)))
    merged = pd.concat([merged.drop(columns=added.columns, errors="ignore"), added], axis=1)
    # If the edge file declares no nodes, the node table determines their order.
    order = np.argsort(np.where(rows < 0, len(index), rows) * (not records.declares_nodes), kind="stable")
    columns, new_index = merged.iloc[order].reset_index(drop=True), np.argsort(order)
    return IndexedNodes(all_ids[order], columns, new_index[source], new_index[target])


def _mask_codes(table: pd.DataFrame, codes: list[str]) -> pd.DataFrame:
    numbers, others = table.select_dtypes("number"), table.select_dtypes(exclude="number")
    numbers = numbers.mask(numbers.isin(pd.to_numeric(codes, errors="coerce")))
    others = others.apply(lambda cells: cells.mask(to_texts(cells).isin(codes)))
    return pd.concat([numbers, others], axis=1)[table.columns]


def _as_ids(cells: pd.Series, known: pd.Series) -> pd.Series:
    """7.0 is the node 7, unless the nodes are written so too."""
    has_fractions = known.str.contains(".", regex=False).any()
    return to_texts(cells) if has_fractions else normalize_ids(to_texts(cells).fillna(""))


def _match_loosely(keys: pd.Series, known: pd.Series) -> pd.Series:
    """Replace each unmatched key by the unmatched node that has the same normalized form.

    Spreadsheets drop leading zeros, and case and whitespace vary in typed names.
    """
    extra, lacking = _normalize_unmatched(keys, known), _normalize_unmatched(known, keys)
    indices = pd.Index(lacking).get_indexer(pd.Index(extra))
    respelled = keys.copy()
    respelled[extra.index[indices >= 0]] = known[lacking.index[indices[indices >= 0]]].array
    return respelled


def _normalize_unmatched(names: pd.Series, others: pd.Series) -> pd.Series:
    """The normalized `names` that are not in `others`, without those that then collide."""
    plain = names[~_is_in(names, others)].dropna().str.lower()
    plain = plain.str.replace(r"\s+", " ", regex=True).str.replace(r"^0+(\d+)$", r"\1", regex=True)
    return plain[~plain.duplicated(keep=False)]


def _describe_rows(keys: pd.Series, reason: str) -> str:
    return f"{format_count(len(keys), 'row')} of the node table {reason} ({format_list(keys.tolist())})"


def _from_rows(rows: Rows, names: dict[str, pd.Series]) -> pd.DataFrame:
    if not len(rows):
        raise EigencutError("The node table has no rows. Check that it was saved completely.")
    head = rows.get_head(10)
    named = (index for index, row in enumerate(head) if any(is_id(cell) or is_label(cell) for cell in row))
    start = next((index for index in named if len(head[index]) >= len(head[-1])), None)
    rows = rows[count_title_rows(rows) if start is None else start :]
    header, body = rows.get_row(0), rows[1 + count_subheaders(rows) :]
    if start is None and any(known.isin(header[:1]).any() for known in names.values()):
        return _to_frame(rows, [])
    header = [""] * is_header_short(rows) + header
    if body.width > len(header):
        row = int(body.widths.argmax())
        raise make_parse_error(
            f"{body.locate_row(row)} of the node table",
            f"this row has {body.width} cells and the header has {len(header)}. "
            "Put quotes around any value that holds the separator, or name the extra column.",
        )
    return _to_frame(body, header)


def _to_frame(rows: Rows, header: list[str]) -> pd.DataFrame:
    """Text, except for the measurements of a wide table. The first column may hold the ids."""
    block = parse_block(rows).drop(columns=0, errors="ignore")
    names = pd.Index(make_unique([*header, *[""] * (rows.width - len(header))]))
    block = select_measurements(block.set_axis(names[block.columns], axis=1))
    text_indices = np.flatnonzero(~names.isin(block.columns)).tolist()
    texts = {names[index]: rows.get_column(index) for index in text_indices}
    is_integer = mask_integer_columns(block) & (block.abs() < 2**53).all()
    numbers = block.loc[:, ~is_integer], block.loc[:, is_integer].astype(np.int64)
    return pd.concat([pd.DataFrame(texts), *numbers], axis=1)[names]


def _from_frame(table: pd.DataFrame) -> pd.DataFrame:
    """The index is one more column that may hold the ids."""
    names = make_unique([*(str(name).strip() for name in table.columns), str(table.index.name or "index")])
    frame = table.set_axis(names[:-1], axis=1).reset_index(drop=True)
    if not (isinstance(table.index, pd.RangeIndex) and any(map(is_id, names[:-1]))):
        frame.insert(0, names[-1], to_texts(table.index))
    return frame


def _count_matches(
    table: pd.DataFrame, columns: list[str], names: dict[str, pd.Series]
) -> dict[tuple[str, str], int]:
    """How many nodes each column names, by each kind of name."""
    return {
        (column, kind): int(
            _is_in(known, _match_loosely(_as_ids(table[column], known), known).dropna()).sum()
        )
        for column in dict.fromkeys(columns)
        for kind, known in names.items()
    }


def _is_in(names: pd.Series | pd.Index, others: pd.Series | pd.Index) -> Bools:
    """`isin`, without converting each of `others` to a Python object."""
    return np.asarray(pc.is_in(as_arrow(names), as_arrow(others)))


def _choose_key(table: pd.DataFrame, names: dict[str, pd.Series], requested: str | None) -> tuple[str, str]:
    """The table's column and the kind of name that pair up the most nodes; ids win a tie."""
    columns, size = list(table.columns), min(len(table), len(names["id"]))
    likely = [
        *filter(is_id, columns),
        *filter(is_label, columns),
        *(name for name in columns[1:2] if is_generic(name) or name.casefold().endswith("id")),
    ]
    counts = _count_matches(
        table, [choose_column(columns, requested, "key_column")] if requested else likely, names
    )
    others = {}
    if not requested and max(counts.values(), default=0) < size:
        others = _count_matches(table, columns[:50], names)
        counts |= {
            pair: count
            for pair, count in others.items()
            if _is_key(table[pair[0]], count / size, pair[0] == columns[0])
        }
    if any(counts.values()):
        return max(counts, key=lambda pair: counts[pair])
    examples = format_list([quote_text(name) for name in names["id"][:3]])
    closest = sorted((pair for pair in others if others[pair]), key=lambda pair: -others[pair])[:1]
    raise EigencutError(
        f"No column of the node table holds the graph's nodes, such as {examples}. "
        "Give it an “id” column with the names that the edges use.",
        {f"Join by {quote_text(column)}": {"key_column": column} for column, _ in closest},
    )


def _is_key(cells: pd.Series, matched_fraction: float, is_first: bool) -> bool:
    """Whether a column that is not named as ids holds them. Ages and scores match numeric ids by chance."""
    texts = to_texts(cells).replace("", None).dropna()
    is_numeric = texts.str.fullmatch(r"[\d.]+").all()
    if is_first:
        return not is_numeric or texts.nunique() >= 0.9 * len(texts) or matched_fraction == 1
    return texts.is_unique and matched_fraction >= 0.9 if is_numeric else matched_fraction > 0.5
