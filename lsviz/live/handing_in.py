"""What a student hands in: their name, each answer and its figure. It needs no script to be read."""

from markupsafe import Markup

from lsviz.charts.board import board
from lsviz.charts.html.markup import join, tag
from lsviz.charts.svg import chart_picture
from lsviz.classroom.homework import Homework, Item
from lsviz.player import assets

_FIGURE = (440, 320)
_PAGE = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{styles}</style>
</head>
<body>{sheet}</body>
</html>
""")


def page(homework: Homework) -> str:
    styles = Markup(assets.web_file("live/live.css"))
    return _PAGE.format(title=homework.name, styles=styles, sheet=sheet(homework))


def sheet(homework: Homework) -> Markup:
    items = list(homework.items())
    title = homework.set_work.view.title or homework.set_work.table.name
    done = f"{title} · {sum(bool(item.answer) for item in items)} of {len(items)} answered"
    parts = tag("h1", tag("bdi", homework.name)), tag("p", done), tag("ol", *map(_item, items))
    return tag("section", *parts, id="lsviz-handed-in")


def _item(item: Item) -> Markup:
    lines = [tag("p", tag("bdi", line)) for line in item.answer.split("\n") if line]
    figure = chart_picture(board(item.stage, with_text=False).charts[0], *_FIGURE)
    return tag("li", tag("h2", item.words), join(lines) or tag("p", tag("i", "Not answered.")), figure)
