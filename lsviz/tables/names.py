"""What each column is called, once the header is known."""

from collections import Counter

from lsviz.tables.header import Header, words_on
from lsviz.tables.shape import Shape


def column_names(shape: Shape, header: Header, columns: list[int]) -> list[str]:
    """A different name for each column; one that has none is called by its place in the file."""
    names = words_on(shape, header.names, columns)
    groups = words_on(shape, header.groups, columns)
    repeats, group = Counter(names), ""
    for i, name in enumerate(names):
        group = groups[i] or group
        names[i] = f"{group if name and repeats[name] > 1 else groups[i]} {name}".strip()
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
