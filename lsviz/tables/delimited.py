"""Text → cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lsviz import limits
from lsviz.errors import LsvizError
from lsviz.tables.aligned import split_aligned, without_dates
from lsviz.tables.grid import Batch, Grid, batched, check_size, too_large

SEPARATORS = {"comma": ",", "tab": "\t", "semicolon": ";", "bar": "|", "space": " "}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
NO_TABLE = (
    "This file is not a table that lsviz can read. Use a CSV, text, Excel or OpenDocument file, "
    "or paste the cells."
)
EXAMINED_BYTES = 2**21
SAMPLE_BYTES = 100_000
LONGEST_LINE = 500_000
SAMPLE_LINES = 60
SAMPLE_WIDTH = 400
# Titles and footnotes lie within this many bytes of the ends; what is between is usually regular.
EDGE = 16_000

_MARKUP = rb"(?i)\s*(?:<[?!]|<(?:html|table|svg)\b|\{\s*[\"\\]|\[\s*[{\[]|%PDF)"
_FENCE = r"([\t;|]|  +|,(?!\d)|(?<!\d),)"
_NUMBER = r"[^\w,]{0,4}\d(?:[\d.,'\s]{0,40}\d)?(?:[eE][-+]?\d+)?[^\w,]{0,4}"


def to_utf8(data: bytes) -> bytes:
    """Arrow reads UTF-8, so a large file that is in it already is never copied."""
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=EXAMINED_BYTES)["encoding"]
    if found is None:
        raise LsvizError(NO_TABLE)
    return data if found == "utf-8" else data.decode(found, errors="replace").encode()


def read_text(text: bytes, separator: str | None) -> tuple[Grid, str]:
    """The cells in some UTF-8, and the separator that was used."""
    text = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")
    if not text or text.isspace():
        raise LsvizError("There is nothing in this file. Export or copy the table again.")
    if re.match(_MARKUP, text[:EDGE]):
        raise LsvizError(NO_TABLE)
    if declared := re.match(rb'(?i)"?sep=([\t ,;|:])"?[\t ,;|]*(?=[\r\n])', text):
        separator, text = separator or declared[1].decode(), text[declared.end() :]
    sample = _data_lines(text)
    separator = _checked(separator) if separator else _detect_separator(sample)
    if separator == " ":
        return Grid(batched(split_aligned(_lines(text), sample))), separator
    return Grid(_split(text, separator)), separator


def _checked(separator: str) -> str:
    separator = {**SEPARATORS, r"\t": "\t"}.get(separator, separator)
    if not re.fullmatch(r"[\t !#-/:-@\[-`{-~]", separator):
        raise LsvizError(f"The separator must be one punctuation mark, or one of: {', '.join(SEPARATORS)}.")
    return separator


def _lines(text: bytes) -> Iterator[str]:
    check_size(_count_lines(text), 0)
    file = io.TextIOWrapper(io.BytesIO(text), "utf-8", errors="replace")
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise too_large(LONGEST_LINE, "characters on one line")
        yield line


def _data_lines(text: bytes) -> list[str]:
    """Lines spread over the start of the file that look most like data, so that titles have no say."""
    raw = text[:SAMPLE_BYTES].splitlines()
    if len(text) > SAMPLE_BYTES and len(raw) > 1:
        raw.pop()
    raw = list(filter(None, raw)) or [b""]
    lines = [line.decode(errors="replace") for line in raw[:: 1 + len(raw) // (5 * SAMPLE_LINES)]]
    numbers = [
        0 if line.lstrip().startswith("#") else len(re.findall(r"\d[\d.]*", line[:SAMPLE_WIDTH]))
        for line in lines
    ]
    enough = 2 if sum(count >= 2 for count in numbers) * 4 > sum(count == 1 for count in numbers) else 1
    lines = [line for line, count in zip(lines, numbers, strict=True) if count >= enough] or lines
    # Settings come first and footnotes last, so the middle is the surest part.
    if len(lines) > 10:
        lines = lines[len(lines) // 3 : -len(lines) // 10]
    return lines[:: 1 + len(lines) // SAMPLE_LINES]


def _detect_separator(lines: list[str]) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in SEPARATORS.values()]
    sample = "\n".join(_outline(line) for line in lines)
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _outline(line: str) -> str:
    """A line with its values made plain, because the commas and spaces inside them separate nothing."""
    line = re.sub(r'"[^"]*(?:"|$)', "0", line[: 10 * SAMPLE_WIDTH]).replace("\0", "")
    parts = re.split(_FENCE, without_dates(line).strip(" "))
    if sum(bool(part.strip()) for part in parts[::2]) > 1:
        parts[::2] = ["0" if "," not in part or re.fullmatch(_NUMBER, part) else part for part in parts[::2]]
    line = "".join(parts)
    line = re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", line)
    return re.sub(r" *([,;\t|]) *| +", lambda gap: gap[1] or " ", line.strip(" "))


def _split(text: bytes, separator: str) -> Iterator[Batch]:
    start, stop = _record_end(text, EDGE), _record_end(text, len(text) - EDGE, from_end=True)
    middle = _split_regular(text, start, stop, separator) if 0 < start < stop else None
    if middle is None:
        yield from batched(_records(text, separator))
    else:
        yield from batched(_records(text[:start], separator))
        yield from middle
        yield from batched(_records(text[stop:], separator))


def _record_end(text: bytes, near: int, from_end: bool = False) -> int:
    """Just after a line end; 0 if there is none, or if it may be inside quotes."""
    end = text.find(b"\n", max(near, 0)) + 1
    quotes = text.count(b'"', end) if from_end else text.count(b'"', 0, end)
    return 0 if quotes % 2 else end


def _split_regular(text: bytes, start: int, stop: int, separator: str) -> list[Batch] | None:
    """Arrow's reader, which is ten times as quick as Python's, for lines that all have the same length."""
    quoted = text.find(b'"', start, stop) >= 0
    if quoted and text.find(f'{separator} "'.encode(), start, stop) >= 0:
        return None  # Arrow takes a quote after a space as part of the cell.
    width = len(next(_records(text[start : text.find(b"\n", start)], separator), ()))
    # Arrow fills even an empty line out to the full width, so the lines may need counting first.
    check_size(_count_lines(text) if len(text) * width > limits.CELLS else 0, width)
    names = [str(column) for column in range(width or 1)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(memoryview(text)[start:stop]),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=not text.isascii(),
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and table.num_rows != text.count(b"\n", start, stop):
        return None  # Some cell runs over several lines, perhaps by mistake.
    return [batch.columns for batch in table.to_batches()]


def _count_lines(text: bytes) -> int:
    data = np.frombuffer(text, np.uint8)
    parts = np.array_split(data, 1 + len(data) // 2**18)  # Parts that fit the cache are twice as quick.
    ends = b"\n\r" if b"\r" in text else b"\n"
    return max(sum(int(np.count_nonzero(part == end)) for part in parts) for end in ends)


def _records(text: bytes, separator: str) -> Iterator[list[str]]:
    def parsed(lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def remembered() -> Iterator[str]:
        for line in _lines(text):
            taken.append(line)
            yield line

    taken: list[str] = []
    width = 0
    try:
        for record in parsed(remembered()):
            if len(taken) > 1 and _are_rows(taken, separator, width):
                yield from parsed(line.replace('"', "") if line.count('"') % 2 else line for line in taken)
            else:
                yield record
                width = len(record) or width
            taken.clear()
    except csv.Error:
        raise LsvizError(
            "A cell is too long to be part of a table. Look for a quotation mark that is never closed."
        ) from None


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one record are whole rows, which a stray quotation mark has run together."""
    whole = sum(line.count(separator) >= max(width - 1, 1) and bool(re.search(r"\d", line)) for line in lines)
    return whole > 1 and 2 * whole > len(lines)
