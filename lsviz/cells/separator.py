"""Which character sets the columns apart. It is chosen from lines that look like data."""

import re
from collections.abc import Callable
from statistics import median_high

import numpy as np
from msgspec.structs import replace

from lsviz.cells.aligned import is_padded_with_tabs, without_dates
from lsviz.errors import LsvizError
from lsviz.typed.dates import DATE
from lsviz.typed.kernels import unnamed
from lsviz.typed.options import AmbiguousFile, ReadOptions
from lsviz.typed.times import CLOCK
from lsviz.typed.units import CURRENCY, UNIT

SEPARATORS = {"comma": ",", "tab": "\t", "semicolon": ";", "bar": "|", "space": " "}
SAMPLE_BYTES = 100_000
SAMPLE_LINES = 60
SAMPLE_WIDTH = 400

Judge = Callable[[list[str]], str]  # Chooses a separator for outlines of lines, where none is obvious.

# What a terminal or a logger puts before each line that it receives.
STAMP = rf"\[?(?P<stamp>{DATE}|{unnamed(CLOCK)})(?:\]:? *| *-?> *|:? +)"
_DECIMAL = (
    rf"(?m)^ *(?:{unnamed(STAMP)})?([-+−]?\d+)(?:,(\d+)(?:[eE][-+]?\d+)?)?(?: ?(?:{UNIT}|{CURRENCY}))? *$"
)
_THREE_VALUES = rb"(?m)^[\d:.]+(?:%c[-\d.]+(?:,\d+)?){2}"
_DIGITS = r"(?<![\d^])(?<!\^-)\d[\d.]*"  # Not a power, which would make a line of units look like data.
_FENCE = r"([\t;|]|  +|,(?!\d)|(?<!\d),)"
_NUMBER = r"[^\w,]{0,4}\d(?:[\d.,'\s]{0,40}\d)?(?:[eE][-+]?\d+)?[^\d,]{0,4}"


def named_separator(separator: str) -> str:
    separator = {**SEPARATORS, r"\t": "\t"}.get(separator, separator)
    if not re.fullmatch(r"[\t !#-/:-@\[-`{-~]", separator):
        raise LsvizError(f"The separator must be one punctuation mark, or one of: {', '.join(SEPARATORS)}.")
    return separator


def data_lines(text: bytes) -> list[str]:
    """Lines spread over the start of the file that look most like data, so that titles have no say."""
    raw = text[:SAMPLE_BYTES].splitlines()
    if len(text) > SAMPLE_BYTES and len(raw) > 1:
        raw.pop()
    raw = list(filter(None, dict.fromkeys(raw))) or [b""]
    lines = [line.decode(errors="replace") for line in raw[:: 1 + len(raw) // (5 * SAMPLE_LINES)]]
    numbers = [
        0 if line.lstrip().startswith("#") else len(re.findall(_DIGITS, line[:SAMPLE_WIDTH]))
        for line in lines
    ]
    enough = 2 if sum(count >= 2 for count in numbers) * 4 > sum(count == 1 for count in numbers) else 1
    lines = [line for line, count in zip(lines, numbers, strict=True) if count >= enough] or lines
    # Settings come first and footnotes last, so the middle is the surest part.
    if len(lines) > 10:
        lines = lines[len(lines) // 3 : -len(lines) // 10]
    return lines[:: 1 + len(lines) // SAMPLE_LINES]


def find_separator(head: bytes, sample: list[str], options: ReadOptions, judge: Judge) -> str:
    separator = detect_separator(sample, judge)
    if separator == "," and (names := re.match(rb"[^,\r\n]*\w;\w[^,\r\n]*[\r\n]|[^\r\n]*\w(\t)\w", head)):
        # Beside an empty column, 0,5 looks like two values, and only the names show that it is one.
        between_names = "\t" if names[1] else ";"
        if all(between_names in line for line in sample):
            return between_names
    if all(re.match(_DECIMAL, line) for line in sample) and any("," in line for line in sample):
        if not _is_one_column("\n".join(head.decode(errors="replace").splitlines()), options):
            return ","
        return " " if re.match(STAMP, sample[0]) else ";"
    if not any(separator in line for line in sample):  # Lone values may be only the filler below a table.
        between = (mark for mark in "\t;," if len(re.findall(_THREE_VALUES % ord(mark), head)) > 2)
        return next(between, separator)
    return " " if separator == "\t" and is_padded_with_tabs(head, sample) else separator


def _is_one_column(head: str, options: ReadOptions) -> bool:
    """Whether lines such as 1,18 hold one decimal or two whole numbers."""
    lines = list(re.finditer(_DECIMAL, head))
    if not (pairs := [line for line in lines if line[2]]):
        return False
    above = head[: lines[0].start()].strip().rpartition("\n")[2]
    padded = any(re.match(r"0\d", pair[2]) for pair in pairs)  # No whole number is written 02.
    two_names = re.search(r",|\S  +\S|^# *\w+ \w+$", above) or above.count('"') == 1
    if two_names and not (padded and ", " in above):  # That may be a title.
        return False
    steps = np.diff([float(pair[1].replace("−", "-")[:20]) for pair in pairs])
    seconds = {pair[2] for pair in pairs}
    ordered = ((steps > 0).all() or (steps < 0).all()) and len(seconds) >= min(len(pairs), 2)
    even = ordered and len(pairs) > 2 and len(set(steps)) == 1
    if padded and not even and not two_names:
        return True
    # Decimals are written to a fixed length, or else without a last 0.
    uneven = len(set(map(len, seconds))) > 1 and any(second.endswith("0") for second in seconds)
    named = above[:1] not in "#"
    if options.decimal or uneven or (even and len(pairs) > 4 if named else ordered):
        return options.decimal == ","
    raise AmbiguousFile(
        f"{pairs[0][0].strip()} could be one number with a decimal comma, or two numbers. Choose which.",
        'Set decimal (--decimal) to "," for one column, or "." for two.',
        {"One column": replace(options, decimal=","), "Two columns": replace(options, decimal=".")},
    )


def detect_separator(lines: list[str], judge: Judge) -> str:
    outlines = list(map(_outline, lines))
    return _obvious(outlines) or judge(outlines)


def _obvious(outlines: list[str]) -> str | None:
    """The only one that half of the lines have, or tabs that no other outnumbers."""
    usual = {mark: median_high(line.count(mark) for line in outlines) for mark in SEPARATORS.values()}
    if len(used := [mark for mark in usual if usual[mark]]) == 1:
        return used[0]
    if not any(re.search("[,\t;| ]", line) for line in outlines):
        return ","
    only_pads = any(re.search("[,;|]\t|\t[,;|]", line) for line in outlines)
    return "\t" if 0 < usual["\t"] == max(usual.values()) and not only_pads else None


def _outline(line: str) -> str:
    """A line with its values made plain, because the commas and spaces inside them separate nothing."""
    line = re.sub(r'"[^"]*(?:"|$)', "0", line[: 10 * SAMPLE_WIDTH]).replace("\0", "")
    line = re.sub(r" ?(?:±|\+/-) ?", "", line)
    parts = re.split(_FENCE, without_dates(line).strip(" "))
    if sum(bool(part.strip()) for part in parts[::2]) > 1:
        parts[::2] = ["0" if "," not in part or re.fullmatch(_NUMBER, part) else part for part in parts[::2]]
    line = "".join(parts)
    line = re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", line)
    return re.sub(r" *([,;\t|]) *| +", lambda gap: gap[1] or " ", line.strip(" "))
