"""Uploads of formats 1 and 2, which recorded only the user's options.

The migration repeats the defaults of the reader that stored them, and records the result as resolved options.
Where that may not give the same graph, the dataset gets a warning.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from eigencut.analysis.dataset import Dataset, FileSpec
from eigencut.analysis.errors import EigencutError
from eigencut.analysis.graph import Graph
from eigencut.analysis.loading import Limits, SourceFile, read
from eigencut.analysis.loading.assembly.weight_column import is_capacity
from eigencut.analysis.loading.datasets import load_dataset
from eigencut.analysis.loading.list_options import split_list
from eigencut.analysis.loading.numbers import is_number
from eigencut.analysis.loading.options import parse_options
from eigencut.analysis.loading.questions import FIRST_TWO_COLUMNS
from eigencut.analysis.loading.sheets import Part, split_parts
from eigencut.analysis.loading.tables.column_names import is_generic, is_placeholder, match_weight_name
from eigencut.analysis.report import Report
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.storage.legacy import format1, format2
from eigencut.server.storage.legacy.differences import UNVERIFIED, describe_differences
from eigencut.server.storage.upload import Checksum, Record

_FORMAT_1_DEFAULTS = {"missing": "none", "blank_sources": "skip", "formulas": "empty"}
_FORMAT_2_WEIGHT_NAMES = re.compile(r"similar|affinit|corr|score|\b(cor|rho|r|ties?|n)\b", re.IGNORECASE)
# If no remedy helps, one of these opens every table that format 1 stored.
_VERBATIM = {"format": "table", "header": "false", "missing": "none"}
_FALLBACKS = (_VERBATIM | FIRST_TWO_COLUMNS, _VERBATIM | {"shape": "adjacency"})
_LAYOUT_OPTIONS = {"source_column", "target_column", "roles"}
_MAX_READ_COUNT = 8


class LegacyRecord(BaseModel):
    """`upload.json` of formats 1 and 2. Format 1 has only the fields without a default."""

    version: int
    created: str
    name: str
    nodes_name: str | None
    options: dict[str, str]
    token_sha256: str
    joined_names: list[str] = []
    base: GraphSpec | None = None
    checksums: dict[str, Checksum] = {}

    def to_record(self) -> Record:
        files = {} if self.base else {"graph": FileSpec(self.name, "edges")}
        files |= {} if self.nodes_name is None else {"nodes": FileSpec(self.nodes_name, "nodes")}
        # Format 2 applied no missing-value codes to a joined table, and left out its unmatched rows.
        unmatched = {"unmatched": self.options.get("unmatched", "drop")}
        for number, name in enumerate(self.joined_names, 1):
            files[f"joined-{number}"] = FileSpec(name, "joined", {"missing": "none"}, unmatched)
        base, parameters = (self.base.source, dict(self.base.options)) if self.base else (None, {})
        return Record(
            version=self.version,
            created=self.created,
            token_sha256=self.token_sha256,
            dataset=Dataset(
                tuple(files.values()), self.options, base, parameters, legacy_version=self.version
            ),
            checksums={name: self.checksums.get(name) for name in files},
        )


def migrate_dataset(dataset: Dataset, files: Sequence[SourceFile], limits: Limits) -> Dataset:
    """`dataset` with the resolved options that give the graph which its `legacy_version` stored."""
    if not dataset.base:
        dataset = _migrate_edges(dataset, files, limits)
    for _ in dataset.joined_tables:  # each may need one remedy
        try:
            return dataset.copy_resolved(load_dataset(dataset, files, limits).dataset or dataset)
        except EigencutError as error:  # format 2 joined by any column that matched
            dataset = dataset.override_options(next(iter(error.remedies.values()), {}))
    return dataset.copy_resolved(load_dataset(dataset, files, limits).dataset or dataset)


def _migrate_edges(dataset: Dataset, files: Sequence[SourceFile], limits: Limits) -> Dataset:
    """Read until no choice differs from the earlier reader's."""
    version = dataset.legacy_version
    nodes = None if dataset.paired_table is None else files[dataset.paired_table]
    read_with: Callable[..., Graph] = partial(read, files[0], nodes, limits=limits, lenient=True)
    requested = (_FORMAT_1_DEFAULTS if version == 1 else {}) | dict(dataset.options)
    graph, options = _read_with_remedies(read_with, requested)
    file = nodes if nodes and graph.report.options.get("swap") == "true" else files[0]

    def find_part() -> Part:
        header = {"header": graph.report.options.get("header")}  # if it is open, `Table` would ask again
        parts = split_parts(file, parse_options(header | options), limits)
        return next((part for part in parts if part.name == graph.report.options.get("sheet")), parts[0])

    is_verified = options == requested
    difference = describe_differences(find_part(), graph.report, version)
    for _ in range(_MAX_READ_COUNT):
        changes = _find_earlier_layout(find_part(), graph.report, options, version)
        if changes.items() <= {**graph.report.resolved_options, **options}.items():
            options |= changes
            changes = _find_earlier_values(graph.report, options, version)
        if changes.items() <= {**graph.report.resolved_options, **options}.items():
            options |= changes
            break
        try:
            graph, options = read_with(**options | changes), options | changes
        except EigencutError:
            is_verified = False
            break
    difference = difference or (None if is_verified else UNVERIFIED)
    # As the user's own, these also hold for a link that changes the table's shape or header.
    retained = {name: options[name] for name in ("directed", "formulas", *dataset.options) if name in options}
    return replace(
        dataset,
        files=(
            replace(dataset.files[0], resolved=options | graph.report.resolved_options),
            *dataset.files[1:],
        ),
        options=retained,
        warning=difference and f"An earlier release of Eigencut stored this graph. {difference}",
    )


def _read_with_remedies(
    read_with: Callable[..., Graph], options: dict[str, str]
) -> tuple[Graph, dict[str, str]]:
    """The file opened when it was stored, so an error's remedy is taken for the reading that it had."""
    try:
        return read_with(**options), dict(options)
    except EigencutError as error:
        for remedy in (*error.remedies.values(), *_FALLBACKS):
            with suppress(EigencutError):
                return read_with(**options | dict(remedy)), options | dict(remedy)
        raise


def _find_earlier_layout(
    part: Part, report: Report, options: Mapping[str, str], version: int
) -> dict[str, str]:
    """The format, the header or else the endpoints, as the reader of format `version` chose them."""
    used, states = dict(report.options), {choice.name: choice.state for choice in report.inferences}
    if part.format == "json" and version == 1:
        text, earlier = part.document.text, {}
        if re.match(r'\s*\{\s*"', text) and not re.search('"(directed|mixed)"', text):
            earlier["directed"] = "false"
        if re.search(r'"type":\s*"relationship"', text):  # Neo4j's properties were no weights
            earlier["weight_column"] = "none"
        return earlier | {name: options[name] for name in earlier if name in options}
    if part.format == "mtx" and version == 1:
        return {"two_mode": options.get("two_mode", "false")}
    if part.format != "table":
        return {"list_separator": "none"} if part.format == "typed" else {}
    if not {"format", "shape"} & options.keys() and report.preview and report.preview[-1][0].endswith(":"):
        return {"format": "typed"}
    table, shape = part.table, used["shape"]
    if "header" not in options and shape != "matrix" and table.has_header:
        is_data = states.get("header") == "open" and not _is_legacy_header(report)
        if not format1.has_header(table) if version == 1 else is_data:
            return {"header": "false"}
    if version == 2 and shape == "matrix" and states.get("shape") == "open" and "shape" not in options:
        if len(table.rows) == table.rows.width == 3 and used["header"] == "false":
            return dict(FIRST_TWO_COLUMNS)
        if "header" not in options and all(map(is_number, table.rows.get_row(0))):
            return {"header": "false", "row_labels": "false"}
        if report.implicit_options["two_mode"] == "true" and any(
            item.kind == "float" for item in table.columns
        ):
            return format2.choose_layout(table, used)  # sparse fractions were no matrix
    if _LAYOUT_OPTIONS & options.keys() or shape in ("matrix", "adjacency") or len(table.columns) < 2:
        return {}
    if version == 2 and shape == "nominations":
        return {}
    layout = format1.choose_layout(table) if version == 1 else format2.choose_layout(table, used)
    return layout if options.get("shape") in (None, layout.get("shape", shape)) else {}


def _is_legacy_header(report: Report) -> bool:
    """Whether an open first row has a usual column name, numbers, or the only uppercase names."""
    is_uppercase = ["".join(row).isupper() for row in (report.columns, *report.preview[:5])]
    has_known_name = any(is_generic(name) or name.isdigit() for name in report.columns)
    return has_known_name or is_uppercase == [True, *[False] * 5]


def _find_earlier_values(report: Report, options: Mapping[str, str], version: int) -> dict[str, str]:
    """The direction, the kinds of node and the weights that the reader of format `version` chose."""
    states, used = {choice.name: choice.state for choice in report.inferences}, report.options
    earlier = {"directed": "false"} if "direction" in states else {}
    if version == 1 and used.get("matrix_kind") == "distance" and "weights" not in options:
        earlier["weights"] = "strength"
    if used.get("shape", "edges") != "edges":
        return earlier
    if version == 1 and "shape" in used and used.get("two_mode") == "true":
        earlier["two_mode"] = "false"
    is_declared = version == 2 and "weight" not in states and used.get("weight_column") != "none"
    if "weight_column" in used and "weight_column" not in options and not is_declared:
        cells = dict(zip(report.columns, zip(*report.preview, strict=True), strict=False))
        roles = (item.rpartition(":") for item in split_list(options.get("roles")))
        assigned = {name for name, _, role in roles if role in ("edge", "node", "ignore")}
        cells = {name: values for name, values in cells.items() if name not in assigned}
        earlier["weight_column"] = _find_earlier_weight(cells, used, options.get("weights"), version)
    return earlier


def _find_earlier_weight(
    cells: Mapping[str, Sequence[str]], used: Mapping[str, str], meaning: str | None, version: int
) -> str:
    """The best column that is named like a weight, or else an unnamed one after the target."""
    current, target = used["weight_column"], used.get("target_column", "")
    others = (name for name in cells if name not in (used.get("source_column"), target))
    numeric = [name for name in others if name == current or any(map(is_number, cells[name]))]
    symbols = [current] * ("x" not in cells)  # beside x, r is a resistance
    names = [name for name in numeric if len(name) > 1 or name in symbols]
    names = [name for name in names if version == 2 or not _FORMAT_2_WEIGHT_NAMES.search(name)]
    if named := {name: match for name in names if (match := match_weight_name(name))}:
        ranks = {name: (version == 1 or not is_capacity(name), match) for name, match in named.items()}
        return min(named, key=lambda name: (meaning == "distance" != named[name][1], ranks[name]))
    for name in [*cells][[*cells].index(target) + 1 :][:1] if is_placeholder(target) else ():
        is_time = all(re.fullmatch(r"\d{8,}", cell) for cell in cells[name])
        is_time |= version == 2 and len({*cells[name]}) >= 8 and _is_rising(cells[name])
        if is_placeholder(name) and (name == current or (name in numeric and not is_time)):
            return name
    is_flag = {*map(str.lower, cells.get(current, "-"))} <= {"0", "1", "", "true", "false", "yes", "no"}
    return current if version == 2 and is_flag else "none"


def _is_rising(cells: Sequence[str]) -> bool:
    values = [float(cell) for cell in cells if re.fullmatch(r"\d+\.?\d*", cell)]
    return values == sorted(values) and len({*values}) > len(cells) / 2
