"""Text → cells: which encoding it has, and which separator."""

import codecs
import re

from lsviz.errors import LsvizError
from lsviz.tables.aligned import split_aligned, without_dates
from lsviz.tables.batches import batched
from lsviz.tables.grid import Grid
from lsviz.tables.splitting import lines_of, split

SEPARATORS = {"comma": ",", "tab": "\t", "semicolon": ";", "bar": "|", "space": " "}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
NO_TABLE = (
    "This file is not a table that lsviz can read. Use a CSV, text, Excel or OpenDocument file, "
    "or paste the cells."
)
EXAMINED_BYTES = 2**20
SAMPLE_BYTES = 100_000
SAMPLE_LINES = 60
SAMPLE_WIDTH = 400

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
    if re.match(_MARKUP, text[:SAMPLE_BYTES]):
        raise LsvizError(NO_TABLE)
    if declared := re.match(rb'(?i)"?sep=([\t ,;|:])"?[\t ,;|]*(?=[\r\n])', text):
        separator, text = separator or declared[1].decode(), text[declared.end() :]
    sample = _data_lines(text)
    separator = _checked(separator) if separator else _detect_separator(sample)
    if separator == " ":
        return Grid(batched(split_aligned(lines_of(text), sample))), separator
    return Grid(split(text, separator)), separator


def _checked(separator: str) -> str:
    separator = {**SEPARATORS, r"\t": "\t"}.get(separator, separator)
    if not re.fullmatch(r"[\t !#-/:-@\[-`{-~]", separator):
        raise LsvizError(f"The separator must be one punctuation mark, or one of: {', '.join(SEPARATORS)}.")
    return separator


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
