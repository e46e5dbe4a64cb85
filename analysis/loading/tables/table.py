"""A table with its header and column roles, and its parse candidates."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import EigencutError
from ...report import Choice
from ..list_options import join_list, split_list
from ..records import Options, quote_text, to_texts
from .blocks import mask_integer_columns, parse_block
from .cells import Rows
from .column_names import (
    EDGE_WORDS,
    choose_column,
    has_word,
    is_id,
    is_label,
    is_placeholder,
    make_unique,
)
from .columns import Column, profile_columns
from .header import count_subheaders, find_comment_header, find_named_header, infer_header, is_header_short
from .layout import count_footer_rows, count_title_rows

ROLES = ("source", "target", "weight", "nomination", "edge", "node", "measurement", "ignore")
_SHAPE_OF_ROLE = {"measurement": "points", "nomination": "nominations", "target": "edges"}


class Candidate(NamedTuple):
    """One way to parse a table, which the import `options` select."""

    shape: str
    caption: str
    options: dict[str, str]
    columns: tuple[Column, ...] = ()  # the source, and then the targets
    matrix_columns: tuple[int, ...] = ()  # a matrix's columns, labels first, if the table has others


class Match(NamedTuple):
    """The outcome of a rule."""

    candidates: list[Candidate]  # the most likely first
    reason: str  # the evidence, the question if `is_open`, or "" if the reading is declared
    is_open: bool = False


class Table:
    """`rows` excludes the title, the footer and the subheaders. `body` also excludes the header."""

    def __init__(self, rows: Rows, options: Options) -> None:
        if not len(rows):
            raise EigencutError("This file has no rows of data. Check that it was saved completely.")
        self.all_rows, self.options, self.start, self.stop = rows, options, 0, len(rows)
        self.choices: list[Choice] = []
        title, subheader, footer = (options[f"{part}_rows"] for part in ("title", "subheader", "footer"))
        if (title or 0) + (subheader or 0) + (footer or 0) >= len(rows):
            raise EigencutError(
                f"title_rows, subheader_rows and footer_rows leave none of {len(rows):,} rows. Lower them."
            )
        has_fixed_start = rows.is_bare or title is not None
        self.named = find_named_header(rows[title or 0 :][:1] if has_fixed_start else rows)
        self.start = (
            (title or 0) if has_fixed_start else count_title_rows(rows) if self.named is None else self.named
        )
        self.stop -= (
            (footer or 0) if rows.is_bare or footer is not None else count_footer_rows(rows[self.start :])
        )
        self.rows = rows[self.start : self.stop]
        self.subheader_count = subheader or 0
        if subheader is None and options["header"] is not False:
            self.subheader_count = count_subheaders(self.rows)
        if self.subheader_count:
            self.rows = self.rows[np.r_[0, 1 + self.subheader_count : len(self.rows)]]
        self.missing = [] if options["missing"] == "none" else split_list(options["missing"])

    @cached_property
    def header_evidence(self) -> tuple[bool, str, bool]:
        """Whether the first row is a header, the reason ("" if it is declared), and whether that is open."""
        if self.options["header"] is not None:
            return self.options["header"], "", False
        first, requested = self.rows.get_head(1)[0], (self.options[f"{role}_column"] for role in ROLES[:3])
        is_requested = any(name in first and not name.isdigit() for name in requested if name)
        if self.named is not None or self.subheader_count or is_requested:
            return True, "", False
        return (
            (False, "", False) if len(self.rows) == 1 and self.options["shape"] else infer_header(self.rows)
        )

    @property
    def has_header(self) -> bool:
        return self.header_evidence[0]

    @cached_property
    def header(self) -> list[str]:
        if not self.has_header:
            return find_comment_header(self.rows, self.all_rows[: self.start])
        header = [""] * is_header_short(self.rows) + self.rows.get_row(0)
        counts_sizes = len(header) < self.rows.width and all(map(str.isdecimal, header))  # as in "34 78"
        return [] if counts_sizes else header

    @cached_property
    def body(self) -> Rows:
        return self.rows[int(self.has_header) :]

    @cached_property
    def names(self) -> list[str]:
        return make_unique([*self.header, *[""] * (self.body.width - len(self.header))])

    @cached_property
    def columns(self) -> list[Column]:
        """Profiles of the first `MAX_PROFILED_COLUMNS`. A placeholder name such as V2 becomes ""."""
        return profile_columns(
            self.body, ["" if is_placeholder(name) else name for name in self.header], self.missing
        )

    @cached_property
    def block(self) -> pd.DataFrame:
        return parse_block(self.body, self.missing, self.options["decimal"])

    @cached_property
    def all_columns(self) -> list[Column]:
        if len(self.names) <= len(self.columns):
            return self.columns
        kinds = np.where(mask_integer_columns(self.block), "integer", "float").tolist()
        by_index = dict(zip(map(int, self.block.columns), kinds, strict=True))
        return profile_columns(self.body, self.header, self.missing, by_index)

    @cached_property
    def free(self) -> list[Column]:
        """The columns without an assigned role."""
        return [column for column in self.columns if column.index not in self.roles]

    @cached_property
    def has_row_names(self) -> bool:
        """Whether the first column is the unnamed index that pandas and R write."""
        if len(self.columns) < 3 or self.header[:1] != [""]:
            return False
        first, second = self.columns[:2]
        return first.is_key and (first.kind == "integer" or not first.shares_values(second))

    @cached_property
    def node_columns(self) -> list[Column]:
        """The free columns that could hold nodes."""
        return [column for column in self.free if column.can_be_nodes and column.index >= self.has_row_names]

    @cached_property
    def keys(self) -> list[Column]:
        """The named columns that identify each row as a node."""
        return [
            column
            for column in self.columns[:20]
            if (
                is_id(column.name)
                or is_label(column.name)
                or (column.name and not column.index and column.kind == "text")
            )
            and not has_word(column.name, EDGE_WORDS)
            and column.is_key
        ]

    @property
    def has_names(self) -> bool:
        return any(column.name for column in self.columns)

    @property
    def has_label_key(self) -> bool:
        return any(is_label(column.name) for column in self.keys)

    def allows_pair(self, source: Column, target: Column) -> bool:
        """Whether the assigned roles admit these endpoints."""
        return all(
            self.roles.get(column.index) == (role if role in self.roles.values() else None)
            for column, role in ((source, "source"), (target, "target"))
        )

    @cached_property
    def roles(self) -> dict[int, str]:
        """The roles that the options assign, by column index."""
        roles, positions = {}, {name: index for index, name in enumerate(self.names)}
        for name, _, role in (item.rpartition(":") for item in split_list(self.options["roles"])):
            if (role := role.strip().lower()) not in ROLES:
                raise EigencutError(
                    f"{quote_text(role)} is no role. Write column:role, with one of {', '.join(ROLES)}."
                )
            roles[positions[name if name in positions else choose_column(self.names, name, "roles")]] = role
        indices: dict[int, str] = {}
        for end in ("source", "target"):
            if name := self.options[f"{end}_column"]:
                index = positions[choose_column(self.names, name, f"{end}_column")]
                if indices.setdefault(index, end) != end:
                    raise EigencutError(
                        f"The source and the target are both {quote_text(name)}. Choose two columns."
                    )
        return {index: role for index, role in roles.items() if role not in indices.values()} | indices

    @cached_property
    def shape(self) -> str | None:
        """The shape that the options ask for, by name or through the roles."""
        roles = self.roles.values() if self.options["roles"] or self.options["target_column"] else ()
        return self.options["shape"] or next(
            (_SHAPE_OF_ROLE[role] for role in _SHAPE_OF_ROLE if role in roles), None
        )

    def get_by_role(self, role: str) -> list[Column]:
        indices = [index for index, assigned in self.roles.items() if assigned == role]
        return [(self.columns if index < len(self.columns) else self.all_columns)[index] for index in indices]

    def format_roles(self, roles: dict[int, str]) -> str:
        """The value of the option `roles` that adds `roles` to those assigned."""
        return join_list(
            f"{self.names[index]}:{role}" for index, role in sorted((self.roles | roles).items())
        )

    def to_frame(self, indices: list[int]) -> pd.DataFrame:
        """The columns at `indices`, with missing-value codes masked."""
        if indices:
            self.body.check_width()
        columns = {self.names[index]: self.body.get_values(index) for index in indices}
        if self.missing:
            columns = {
                name: cells.mask(to_texts(cells).isin(self.missing)) for name, cells in columns.items()
            }
        return pd.DataFrame(columns, index=pd.RangeIndex(len(self.body)), copy=False)
