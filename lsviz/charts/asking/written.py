"""Answers that are not drawn: sentences, choices, and the list of measured rows."""

from collections import Counter

from markupsafe import Markup

from lsviz.charts.asking.roll import Entry, Roll
from lsviz.charts.html.markup import button, join, tag
from lsviz.documents.asking.pooling import Pooled, row_text, sheet_of
from lsviz.documents.commands.asking import ReviseQuestion
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text
from lsviz.wording import counted

_VOTES = Markup(
    '<tr><th scope="row">{}</th><td><div style="width:{:.1%}"></div></td><td data-votes>{}</td></tr>'
)


def sentences(roll: Roll) -> Markup:
    entries = [Entry(who, answer.text) for who, answer in roll.answers.items()]
    choices = roll.question.choices
    if not choices:
        return roll.listing(entries, "lsviz-sentences")
    votes = Counter(entry.text for entry in entries)
    most = max(votes.values(), default=1)
    lines = [_VOTES.format(choice, votes[choice] / most, votes[choice]) for choice in choices]
    if others := sum(count for text, count in votes.items() if text not in choices):
        lines.append(_VOTES.format("(no longer a choice)", min(others / most, 1), others))
    return join([tag("table", tag("tbody", *lines), class_="lsviz-votes"), roll.on_request(entries)])


def rows(roll: Roll) -> Markup:
    document = roll.study.document
    sheet = sheet_of(document, roll.audience.results)
    arrived = zip(sheet.arrivals, sheet.rows(), strict=True) if sheet else ()
    return roll.on_request(
        Entry(who, row_text(document, values, team), which)
        for (who, which), (team, values) in arrived
        if values
    )


def has_stand_ins(study: Study) -> bool:
    """Whether a lesson's made-up rows are still on the chart."""
    document = study.document
    return bool(document.pool and document.pool.replaces and study.shown[: document.table.size].any())


def held_back(study: Study) -> Markup:
    edits = study.document.edits
    if not isinstance(edits, Pooled):
        return Markup()
    lonely = f"{counted(len(edits.lonely), 'row')} will show once that team has enough for a curve."
    return join([_wild(study, edits), tag("p", lonely, class_="lsviz-wild") if edits.lonely else None])


def _wild(study: Study, edits: Pooled) -> Markup | None:
    if not edits.wild:
        return None
    names = [name for name in (*study.axes, study.spec.y) if name in study.document.table.columns]
    latest = ", ".join(f"{name} {cell_text(study.columns[name], edits.wild[-1], 8)}" for name in names)
    words = f"{counted(len(edits.wild), 'row')} far from the others, and not on the chart: {latest}"
    words += ", and so on. " if len(edits.wild) > 1 else ". "
    return tag(
        "p", words, button("Let in", ReviseQuestion(part="screened", value=False)), class_="lsviz-wild"
    )
