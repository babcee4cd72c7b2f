"""Tables of text, as spreadsheets save them."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import webencodings

from nlu.errors import DataError
from nlu.labels import name_key

LARGEST_FILE_MB = 500

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 20


@dataclass(frozen=True)
class Row:
    # The file and line, for messages.
    place: str
    cells: dict[str, str]


def read_table(path: Path, required: Sequence[Collection[str]]) -> Iterator[Row]:
    """Yield the rows that are not empty. The header is the first row that has a name from each `required` group."""
    text = _read_text(path)
    separator, header_row = _find_header(path, text, required)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        header = [name_key(cell) for cell in next(islice(reader, header_row, None))]
        if twice := {name for name in header if header.count(name) > 1 and any(name in group for group in required)}:
            raise DataError(f"{path} has two columns named {min(twice)}. Remove or rename one.")
        line = reader.line_num + 1
        for row in reader:
            cells, place = [cell.strip() for cell in row], f"{path}, line {line}"
            line = reader.line_num + 1
            if any(cells[len(header) :]):
                raise DataError(f"{place} has more cells than the header. Put quotes round text with {separator!r}.")
            if any(cells) and [name_key(cell) for cell in cells] != header:
                yield Row(place, dict(zip(header, cells, strict=False)))
    except csv.Error as error:
        raise DataError(f"{path}, line {line} is not valid CSV ({error}). Look for an unmatched quote.") from error


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE_MB * 1_000_000:
            raise DataError(f"{path} is larger than {LARGEST_FILE_MB} MB. Split it into several files.")
        return str(webencodings.decode(path.read_bytes(), "utf-8", errors="strict")[0])
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise DataError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error


def _find_header(path: Path, text: str, required: Sequence[Collection[str]]) -> tuple[str, int]:
    lines = list(islice(io.StringIO(text[:100_000], newline=""), _HEADER_WITHIN_ROWS))
    for separator in _SEPARATORS:
        for number, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True)):
            names = {name_key(cell) for cell in row}
            if all(names.intersection(group) for group in required):
                return separator, number
    wanted = " and ".join("a column named " + " or ".join(group) for group in required)
    raise DataError(f"{path} has no header with {wanted} in its first {_HEADER_WITHIN_ROWS} lines.")
