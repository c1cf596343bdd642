"""What each column is called, once the header is known."""

from collections import Counter
from itertools import pairwise

from lsviz.cells.layout.header_lines import Header, merged_width, words_on
from lsviz.cells.layout.shape import Shape
from lsviz.typed.units import looks_like_unit, unit_in


def column_names(shape: Shape, header: Header, columns: list[int]) -> list[str]:
    """A different name for each column; one that has none is called by its place in the file."""
    names = words_on(shape, header.names, columns)
    if (width := merged_width(names)) > 1:
        names[1:] = [name for name in names[1::width] for _ in range(width)]
    groups = words_on(shape, header.groups, columns)
    clashing = {name for name, count in Counter(names).items() if name and count > 1}
    for start, stop in pairwise([*(i for i, group in enumerate(groups) if group), len(names)]):
        below = names[start:stop]
        if clashing.intersection(below) or (all(below) and unit_in(groups[start])):
            names[start:stop] = [name and f"{groups[start]} {name}" for name in below]
        elif below[0] and (not any(below[1:]) or looks_like_unit(below[0])):  # One name, on two lines.
            names[start] = f"{groups[start]} {below[0]}"
        names[start] = names[start] or groups[start]
    names[0] = header.corner or names[0]
    return unique([name or f"Column {column + 1}" for name, column in zip(names, columns, strict=True)])


def unique(names: list[str]) -> list[str]:
    taken, copies, result = set(names), Counter[str](), []
    for name in names:
        copies[name] += 1
        chosen = name
        while copies[name] > 1 and (chosen := f"{name} {copies[name]}") in taken:
            copies[name] += 1
        taken.add(chosen)
        result.append(chosen)
    return result
