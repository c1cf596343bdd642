"""HTML in which text stays text: whatever is not built here is escaped."""

from collections.abc import Iterable, Sequence

import msgspec
from markupsafe import Markup, escape
from msgspec import Struct


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """`tag("p", text, class_="hint")`. Children and attributes that are None or False are left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Markup(f"<{name}{written}>{join(children)}</{name}>")


def join(parts: Iterable[object]) -> Markup:
    return Markup("".join([escape(part) for part in parts if part is not None and part is not False]))


def grid(header: Sequence[object], rows: Iterable[Sequence[object]], class_: str = "") -> Markup:
    """A table whose first column names its rows."""
    head = "".join([f'<th scope="col">{escape(title)}</th>' for title in header])
    content = Markup(f"<thead><tr>{head}</tr></thead>{body(rows)}")
    return tag("table", content, class_=f"lsviz-grid {class_}".strip())


def body(rows: Iterable[Sequence[object]]) -> Markup:
    lines = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join([f"<td>{escape(c)}</td>" for c in cells])}</tr>'
        for name, *cells in rows
    )
    return Markup(f"<tbody>{lines}</tbody>")


def button(label: str, action: Struct) -> Markup:
    """A button on the board, which commits the action."""
    return tag("button", label, type="button", data_action=msgspec.json.encode(action).decode())
