"""Excel workbooks: .xlsx through calamine, and .xls through xlrd."""

import io
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

import pyarrow.compute as pc

from ...errors import EigencutError
from ..limits import Limits
from ..records import Options, as_text
from ..tables.cells import NO_BREAK_SPACE, Rows, to_rows

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
WORKBOOK = "xl/workbook.xml"
_MAX_NAME_LENGTH = 200
_MAX_EMPTY_CELLS = 4_000_000
_UNCOMPUTED = re.compile(rb"""<c (?![^>]*t="str")[^>]*><f(?: [^>]*)?>[^<]*</f>(?:<v ?/>|<v></v>)?</c>""")
# Cells that only have a format take no memory, unless they set the position of a later cell in their row.
_EMPTY_CELLS = re.compile(rb"(?:<c [^<>]*+(?:(?<=/)>|></c>))++(</row>)?")
_SHARED_TEXT = re.compile(rb"""t\s*=\s*["']s["'][^<]*+<(?:\w+:)?v>(\d{1,12})""")


def read_sheets(data: bytes, options: Options, limits: Limits) -> dict[str, Rows]:
    """Each sheet that has any cells, by name. Hidden sheets count only if one of them is asked for."""
    read = _read_xls if data.startswith(XLS_SIGNATURE) else _read_xlsx
    try:
        sheets = {
            name: to_rows(rows, unit="row", format="Excel") for name, rows in read(data, options, limits)
        }
    except EigencutError:
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":  # from Rust
            raise
        raise EigencutError(
            f"This workbook cannot be opened ({error}). "
            "Remove any password, and save it again as .xlsx or CSV."
        ) from None
    return {name: rows for name, rows in sheets.items() if len(rows)}


def _read_xlsx(data: bytes, options: Options, limits: Limits) -> Iterator[tuple[str, Iterator[list[str]]]]:
    import python_calamine

    if options["formulas"] != "empty":
        _require_saved_values(zipfile.ZipFile(io.BytesIO(data)))
    book = python_calamine.load_workbook(io.BytesIO(data))
    for info in book.sheets_metadata:
        is_visible = info.visible == python_calamine.SheetVisibleEnum.Visible
        is_visible |= _is_requested(info.name, options)
        if info.typ == python_calamine.SheetTypeEnum.WorkSheet and is_visible:
            sheet = book.get_sheet_by_name(info.name, load_merged_cells=True)
            limits.check_edges(sheet.height - limits.nodes - 1000)
            if sheet.start:
                merges = (
                    (top, bottom, left - sheet.start[1])
                    for (top, left), (bottom, right) in sheet.merged_cell_ranges
                    if left == right
                )
                yield info.name, _fill_merged(sheet.iter_rows(preserve_errors=True), merges)


def _read_xls(data: bytes, options: Options, limits: Limits) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """xlrd pads no rows, whereas calamine allocates 512 MB for a 6 kB file with one distant cell."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    converters: dict[int, Callable[[Any], object]] = {
        xlrd.XL_CELL_DATE: lambda serial: xlrd.xldate_as_datetime(serial, book.datemode),
        xlrd.XL_CELL_BOOLEAN: bool,
        xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get,
    }
    _check_cell_budget(_MAX_EMPTY_CELLS + len(data) - sum(sheet.nrows * sheet.ncols for sheet in book))
    rows = (sheet.row_values(row) for sheet in book for row in range(sheet.nrows))
    limits.check_bytes(sum(len(cell) for row in rows for cell in row if isinstance(cell, str)))
    for sheet in (sheet for sheet in book if not sheet.visibility or _is_requested(sheet.name, options)):
        values = (
            [converters[cell.ctype](cell.value) if cell.ctype in converters else cell.value for cell in row]
            for row in sheet.get_rows()
        )
        merges = ((top, end - 1, left) for top, end, left, right in sheet.merged_cells if right == left + 1)
        yield sheet.name, _fill_merged(values, merges)


def _is_requested(sheet: str, options: Options) -> bool:
    return sheet.casefold() == (options["sheet"] or "").casefold()


def _require_saved_values(archive: zipfile.ZipFile) -> None:
    """A program that writes formulas without computing them leaves their cells empty."""
    for name in archive.namelist():
        if "/worksheets/" in name and b"</f>" in (xml := archive.read(name)) and _UNCOMPUTED.search(xml):
            raise EigencutError(
                "This workbook has formulas whose values were never saved. "
                "Open it in a spreadsheet program and save it again.",
                {"Read them as empty cells": {"formulas": "empty"}},
            )


def _fill_merged(
    rows: Iterable[Sequence[object]], merges: Iterable[tuple[int, int, int]]
) -> Iterator[list[str]]:
    """The rows as strings. A vertically merged cell (top, bottom, column) is repeated in each row."""
    starting = defaultdict(list)
    for top, bottom, column in merges:
        starting[top].append((column, bottom))
    spans: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    for number, row in enumerate(rows):
        cells = [cell if type(cell) is str and cell.isascii() else _format_cell(cell) for cell in row]
        for column, bottom in starting.get(number, ()):
            if 0 <= column < len(cells):
                spans[column] = bottom, cells[column][:_MAX_NAME_LENGTH]
        for column, (bottom, text) in spans.items():
            if number <= bottom and column < len(cells):
                cells[column] = cells[column] or text
        yield cells


def check_workbook(members: list[bytes], limits: Limits) -> None:
    """Raise for a small workbook for which calamine would allocate much memory."""
    sheets = [xml for xml in members if b"sheetData" in xml]
    _check_extent(sheets)
    # A shared string is stored once, and copied into each cell that uses it.
    for xml in (xml for xml in members if re.search(rb"si\s*>", xml)):
        lengths = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si[\s>/]", xml)[1:])))
        if max(lengths.values(), default=0) > _MAX_NAME_LENGTH:
            uses = (use for sheet in sheets for use in _SHARED_TEXT.finditer(sheet))
            limits.check_bytes(sum(lengths.get(int(use[1]), 0) for use in uses))


def _check_extent(sheets: list[bytes]) -> None:
    budget = _MAX_EMPTY_CELLS
    # Most sheets stay within columns A to Z and this many digits of rows, which RE2 confirms in one scan.
    digit_count = len(str((budget + sum(map(len, sheets))) // (26 * len(sheets) or 1))) - 1
    distant = rf"""\sr\s*=\s*["'](?:[A-Za-z]{{2}}|[A-Za-z]?\d{{{digit_count + 1}}})"""
    if not any(pc.match_substring_regex(xml, distant).as_py() for xml in sheets):
        return
    for xml in sheets:
        xml = _EMPTY_CELLS.sub(lambda run: run[1] or run[0], xml)
        columns = set(re.findall(rb"""r(?<=\sr)\s*+=\s*+["']([A-Za-z]{1,9})""", xml))
        # Non-empty rows only
        rows = set(
            re.findall(rb"""r(?<=\sr)\s*+=\s*+["'][A-Za-z]*+(\d{1,12}+)(?![^<>]*+(?:(?<=/)>|></))""", xml)
        )
        width = max(map(_parse_column, columns), default=1)
        budget += len(xml) - width * max(map(int, rows), default=1)
        _check_cell_budget(budget)


def _check_cell_budget(budget: int) -> None:
    """Every cell of the bounding box takes memory, even if it is empty."""
    if budget < 0:
        raise EigencutError(
            "A sheet of this workbook has a cell very far from the others. "
            "Delete it, or save the table as CSV."
        )


def _parse_column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _format_cell(cell: object) -> str:
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    text = as_text(getattr(cell, "value", cell)) or ""
    return unicodedata.normalize("NFC", text).replace(NO_BREAK_SPACE, " ")
