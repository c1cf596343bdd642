"""The table of peaks."""

from collections.abc import Iterator, Sequence

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.peak_table import Peak, is_clear, peak_rows
from lsviz.analysis.results.statistics import Estimate
from lsviz.charts.axes import titled
from lsviz.charts.html.readout import allowed_for, give_or_take
from lsviz.charts.stage import Stage
from lsviz.models.peaks import SHAPES
from lsviz.spec import Peaks
from lsviz.uses.answer import Answer, Cell, Remark, Use

TITLE = "Peaks"


def answer(fit: DiagnosedFit) -> Answer:
    if not (rows := peak_rows(fit)):
        return Answer(TITLE, remarks=[Remark("The fit did not settle. Try fewer peaks.", "problem")])
    titles = {name: title for name, title in _titles(fit).items() if getattr(rows[0], name)}
    first = [*[fit.spec.group or ""] * bool(fit.groups), "peak"]
    shown = [[*first, *titles.values(), "note"]]
    full: list[list[Cell]] = [
        [*first, *(text for name, title in titles.items() for text in (title, f"{name} stderr")), "note"]
    ]
    for peak in rows:
        group, note = [peak.group or ""] * bool(fit.groups), _note(fit, peak)
        own: list[Estimate] = [getattr(peak, name) for name in titles]
        shown.append([*group, str(peak.number), *(give_or_take(e.value, e.stderr) for e in own), note])
        full.append([*group, peak.number, *(cell for e in own for cell in (e.value, e.stderr)), note])
    return Answer(TITLE, shown, full, list(map(Remark, _remarks(fit))))


def _titles(fit: DiagnosedFit) -> dict[str, str]:
    scale, y = fit.dates.get(fit.spec.x[0]), fit.units.get(fit.spec.y, "")
    x = scale.unit if scale else fit.units.get(fit.spec.x[0], "")
    return {
        "centre": titled("centre", scale.description if scale else x),
        "height": titled("height", y),
        "width": titled("width at half height", x),
        "area": titled("area", f"{y} × {x}" if x and y else ""),
        "share": "share of the area (%)",
        "mix": "Lorentzian fraction",
    }


def _note(fit: DiagnosedFit, peak: Peak) -> str:
    x, centre, half = fit.problem.sample.predictors[0], peak.centre.value or 0.0, (peak.width.value or 0) / 2
    if not is_clear(peak.height):
        return "no clear height"
    return "" if x.low <= centre - half and centre + half <= x.high else "runs past the data"


def _remarks(fit: DiagnosedFit) -> Iterator[str]:
    yield "Each ± is a standard error. Heights and areas are from the baseline. Areas include the tails."
    if peaks := fit.model.peaks:
        yield f"In the equation, each width is {SHAPES[peaks.shape].width}."
    if fit.allowance:
        yield allowed_for(fit)


def _work_out(_: Stage, fit: DiagnosedFit) -> Sequence[Answer]:
    return [answer(fit)]


def _has_peaks(_: Stage, fit: DiagnosedFit) -> bool:
    return isinstance(fit.spec.model, Peaks)


USE = Use(TITLE, _work_out, _has_peaks, _has_peaks)
