"""Answers that are not drawn: sentences, choices, and the list of measured rows."""

from collections import Counter

from markupsafe import Markup

from lsviz.charts.asking.roll import Entry, Roll
from lsviz.charts.html.markup import button, join, tag
from lsviz.documents.asking.pooling import Pooled, row_text, sheet_of
from lsviz.documents.commands.asking import ReviseQuestion
from lsviz.documents.study import Study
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


def held_back(study: Study) -> Markup:
    edits = study.document.edits
    if not (isinstance(edits, Pooled) and edits.wild):
        return Markup()
    words = f"{counted(len(edits.wild), 'row')} far from all the others, and not on the chart. "
    return tag(
        "p", words, button("Let in", ReviseQuestion(part="screened", value=False)), class_="lsviz-wild"
    )
