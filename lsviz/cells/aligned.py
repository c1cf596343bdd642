"""Columns that are set apart by spaces, though names, labels and dates may hold spaces too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise
from statistics import mode

import numpy as np

from lsviz.typed.dates import DATE

Span = tuple[int, int]

_DATE = rf"(?<![\w.]){DATE}(?![\w.])|\b\d\d?:\d\d(?::\d\d)? [AaPp][Mm]\b|\b\d+ days?,? \d+:\d[\d:.]*"
# A quoted text, a date, or a word with any unit in brackets after it.
_WORD = rf'"[^"]*"|(?:{_DATE})(?<! )(?!\S)|\S+(?: [(\[][^\d()\[\]][^()\[\]]*[)\]])?'
_LABEL = rf"(?:(?!{_DATE})[^\W\d]+ (?=\S+(?:  |\s*$|(?<!\d) ))){{0,5}}(?:{_WORD})"
_NUMBER = r"[-+−]?[.,]?\d[-+\d.,eE]*"
_UNUSUAL = re.compile(r'["#%!(\[]|//|  [^\W\d]+ [^\W\d]')
_COMMENT = r"^\s*(?:#+|%+|//|!)(?![A-Z/0]+[!?]|N/A)"


def without_dates(line: str) -> str:
    return re.sub(_DATE, "0", line)


def is_padded_with_tabs(head: bytes, sample: list[str]) -> bool:
    """Whether runs of tabs only line the columns up, as in a typed table, and stand for no blank cells.

    Then the rows have as many cells as the fullest line has, which may be the header, but not as many tabs.
    """
    if b"\t\t" not in head:
        return False

    def filled(line: str) -> int:
        return sum(bool(cell.strip()) for cell in line.split("\t"))

    lines = head.decode(errors="replace").splitlines()
    width = max(map(filled, lines))
    if width < 2 or 10 * sum(filled(line) == width for line in sample) < 9 * len(sample):
        return False
    full = [line for line in lines if filled(line) == width]
    return all(len({line.count("\t") for line in form}) > 1 for form in (full, map(str.strip, full)))


def split_aligned(lines: Iterable[str], sample: list[str]) -> Iterator[list[str]]:
    """Each line's cells. `sample` holds lines of data, which show where the columns are."""
    rows = _sample_cells(sample)
    width = mode(map(len, rows))
    spans = _spans(rows)
    edges = _word_edges(rows)
    groups = list(pairwise(edges))
    for line in lines:
        words = line.split()
        if not words:
            yield words
        elif len(words) == edges[-1] and not _UNUSUAL.search(line):
            yield words if len(words) == width else [" ".join(words[start:end]) for start, end in groups]
        elif comment := re.match(_COMMENT, line):
            cells = _cells(" " * comment.end() + line[comment.end() :], width, spans) or [""]
            yield [f"# {cells[0]}", *cells[1:]]
        else:
            yield _cells(line, width, spans)


def _word_edges(rows: list[list[re.Match[str]]]) -> list[int]:
    """The word at which each cell starts, and their number, if all the rows agree; otherwise just 0.

    Most lines can then be split without patterns. Only a date or a time may take up several words.
    """
    sizes = {tuple(len(cell[0].split()) for cell in row) for row in rows}
    regular = all(re.fullmatch(rf"\S+|{_DATE}", cell[0]) for row in rows for cell in row)
    return list(accumulate(sizes.pop(), initial=0)) if len(sizes) == 1 and regular else [0]


def _sample_cells(sample: list[str]) -> list[list[re.Match[str]]]:
    """Takes "New York" and "site 7" as single cells if the spacing says so, or the rows then agree better."""

    def agreement(rows: list[list[re.Match[str]]]) -> int:
        return max(Counter(map(len, rows)).values())

    words, labels = ([list(re.finditer(cell, line)) for line in sample] for cell in (_WORD, _LABEL))
    as_spaced = all(len(row) == len(_phrases(line)) for row, line in zip(labels, sample, strict=True))
    has_phrases = any(re.search(r"[^\W\d] [^\W\d]", line) for line in sample)
    return labels if (as_spaced and has_phrases) or agreement(labels) > agreement(words) else words


def _phrases(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _spans(rows: list[list[re.Match[str]]]) -> list[Span]:
    """The stretches of characters that the columns take up; none if the columns do not line up."""
    spans: list[Span] = []
    for start, end in sorted(word.span() for row in rows for word in row):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    if not 2 <= len(spans) <= max(map(len, rows)) or not any("  " in row[0].string for row in rows if row):
        return []
    for row in rows:
        places = _places([word for word in row if re.fullmatch(_NUMBER, word[0])], spans)
        if len(set(places)) < len(places):
            return []
    return spans


def _places(words: list[re.Match[str]], spans: list[Span]) -> list[int]:
    """For each word, the column that it overlaps most, or else the nearest."""
    starts, ends = np.array(spans).T
    return [int((np.minimum(ends, word.end()) - np.maximum(starts, word.start())).argmax()) for word in words]


def _cells(line: str, width: int, spans: list[Span]) -> list[str]:
    width, phrases = len(spans) or width, _phrases(line)
    if len(phrases) == width:
        return [phrase.strip('"') for phrase in phrases]
    words = list(re.finditer(_WORD, line))
    texts = [word[0].strip('"') for word in words]
    numbers = sum(re.fullmatch(_NUMBER, text) is not None for text in texts)
    if len(words) == width and not (spans and 0 < numbers < width):
        return texts
    one_short = len(words) == width - 1 > 1
    if one_short and not spans and all(word[0].startswith('"') for word in words):
        return ["", *texts]  # R gives its column of row names no name.
    if len(phrases) == 1 and 2 * numbers < len(words) and not one_short:  # A sentence.
        return phrases
    if not spans:
        return _with_labels_joined(texts) if len(words) > width else texts
    cells = [""] * width
    for place, text in zip(_places(words, spans), texts, strict=True):
        cells[place] = f"{cells[place]} {text}".lstrip()
    return cells


def _with_labels_joined(texts: list[str]) -> list[str]:
    runs = groupby(texts, key=str.isalpha)
    return [cell for is_label, run in runs for cell in ([" ".join(run)] if is_label else run)]
