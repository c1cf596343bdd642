"""The table of runs, or of many groups."""

from lsviz.analysis.runs.summary import Row
from lsviz.charts.axes import titled
from lsviz.charts.html.readout import give_or_take, share
from lsviz.charts.stage import Stage
from lsviz.documents.runs.names import in_order, shortened, usual_start
from lsviz.documents.runs.summarising import RunsSummary, runs_of, summary_of
from lsviz.errors import LsvizError
from lsviz.uses.answer import Answer, Remark

TITLE = "Runs"


def sorted_rows(summary: RunsSummary, order: int) -> list[Row]:
    """By that column as shown, counted from 1, and downwards if it is negative. Blanks come last."""
    column, rows = abs(order) - 1, list(summary.rows)

    def value(row: Row) -> object:
        values = (row.values.get(name, (None,))[0] for name in summary.names)
        return (in_order(row.name), *values, row.r_squared, row.n, row.note or None)[column]

    if not 0 <= column < len(summary.names) + 4:
        return rows
    known = sorted((row for row in rows if value(row) is not None), key=value, reverse=order < 0)  # type: ignore[arg-type]
    return known + [row for row in rows if value(row) is None]


def answer(summary: RunsSummary, order: int = 0, figures: int = 2) -> Answer:
    rows = sorted_rows(summary, order)
    short = shortened([row.name for row in rows])

    def line(row: Row) -> list[str]:
        values = (
            give_or_take(*row.values[name], figures) if name in row.values else "" for name in summary.names
        )
        r_squared = "" if row.r_squared is None else share(row.r_squared)
        return [short[row.name], *values, r_squared, "" if row.n is None else f"{row.n:,}", row.note]

    remarks = [Remark(text) for text in summary.remarks]
    if start := usual_start([*short]):
        remarks.append(Remark(f"In the names, … stands for “{start}”."))
    if failed := summary.failed:
        # The table scrolls, and a failed run may be far down it.
        why = f": {short[failed[0].name]}. {failed[0].note}" if len(failed) == 1 else ". The notes say why."
        remarks.insert(0, Remark(f"{len(failed):,} of {len(rows):,} could not be fitted{why}", "problem"))
    titles = {name: titled(name, summary.units.get(name, "")) for name in summary.names}
    shown = [[summary.title, *titles.values(), "R²", "n", "note"], *map(line, rows)]
    header = [titles.get(name, name) for name in summary.header]
    return Answer(TITLE, shown, [header, *map(summary.cells, rows)], remarks)


def answers(stage: Stage) -> list[Answer]:
    """Unlike a use, it needs no question and no fit of the run on the board."""
    if stage.view.layers.hide_fit or runs_of(stage.study) is None:
        return []
    try:
        return [answer(summary_of(stage.study), stage.view.run_order)]
    except LsvizError as error:
        return [Answer(TITLE, remarks=[Remark(str(error), "problem")])]
