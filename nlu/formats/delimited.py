"""CSV and its kin, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from nlu.errors import DataError
from nlu.formats.columns import EMPTY, HEADER_WITHIN_ROWS, Required, Row, is_header, rows_under, wanted_columns
from nlu.formats.text import read_text

_SEPARATORS = ",;\t|"
# Under a header of one column, a comma is part of the text.
_NO_SEPARATOR = "\x1f"
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def read(path: Path, required: Required) -> Iterator[Row]:
    text = read_text(path)
    separator, header_row, header = _find_header(path, text, required)
    too_wide = f"has more cells than the header. Put quotes round text with {separator!r}."
    lines = _lines(path, text, separator if len(header) > 1 else _NO_SEPARATOR, header_row)
    return rows_under(header, lines, too_wide)


def _find_header(path: Path, text: str, required: Required) -> tuple[str, int, list[str]]:
    """The first row that has the required columns, and the separator with which it does."""
    lines = list(islice(io.StringIO(text[:100_000], newline=""), HEADER_WITHIN_ROWS))
    found = [
        (separator, number, row)
        for separator in _SEPARATORS
        for number, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        if is_header(row, required)
    ]
    if not found:
        raise DataError(
            f"{path} has no header with {wanted_columns(required)} in its first {HEADER_WITHIN_ROWS} lines."
        )
    return min(found, key=lambda candidate: candidate[1])


def _lines(path: Path, text: str, separator: str, header_row: int) -> Iterator[tuple[str, list[str]] | Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    for number in count():
        line = reader.line_num + 1
        place = f"{path}, line {line}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            problem = f"is not valid CSV ({error}). Look for an unmatched quote."
            # A quote that has run on over other lines leaves no telling where the rows are.
            if reader.line_num > line or number <= header_row:
                raise DataError(f"{place} {problem}") from error
            yield Row(place, {}, problem=problem)
            continue
        if cells is None:
            return
        if number > header_row and cells:
            # An apostrophe is what keeps a spreadsheet from running such a cell as a formula.
            cells = [c[1:] if c[:1] == "'" and c[1:].lstrip().startswith(FORMULA_STARTS) else c for c in cells]
            yield (place, cells) if any(map(str.strip, cells)) else Row(place, {}, problem=EMPTY)
