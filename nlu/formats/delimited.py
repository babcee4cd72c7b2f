"""CSV and its kin, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from nlu.errors import DataError
from nlu.formats.columns import HEADER_WITHIN_ROWS, Required, Row, is_header, rows_under, wanted_columns
from nlu.formats.text import read_text

_SEPARATORS = ",;\t|"


def read(path: Path, required: Required) -> Iterator[Row]:
    text = read_text(path)
    separator, header_row, header = _find_header(path, text, required)
    return rows_under(header, _lines(path, text, separator, header_row, len(header)))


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


def _lines(path: Path, text: str, separator: str, header_row: int, width: int) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        next(islice(reader, header_row, None))
        line = reader.line_num + 1
        for cells in reader:
            place, line = f"{path}, line {line}", reader.line_num + 1
            if any(cell.strip() for cell in cells[width:]):
                raise DataError(f"{place} has more cells than the header. Put quotes round text with {separator!r}.")
            yield place, cells
    except csv.Error as error:
        raise DataError(f"{path}, line {line} is not valid CSV ({error}). Look for an unmatched quote.") from error
