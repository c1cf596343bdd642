"""The fit's real miss, on rows that it has not seen."""

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import Miss
from lsviz.charts.stage import Stage
from lsviz.documents.holdout import unseen_miss
from lsviz.formulas.numbers import significant
from lsviz.uses.answer import Answer, Remark, Use, hint
from lsviz.wording import with_unit

_WORSE, _MUCH_WORSE = 1.2, 2.0
_FEW = 10


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    if miss := unseen_miss(stage.study):
        return [_report(fit, miss)]
    return hint("A curve looks best on the points it was fitted to. Hold some back to see its real miss.")


def _is_asked(stage: Stage, _: DiagnosedFit) -> bool:
    return stage.study.document.shaping.test_table is not None or bool(stage.study.held_back.any())


def _verdict(ratio: float) -> str:
    if ratio < _WORSE:
        return "The curve does about as well on rows that it has not seen."
    warning = " The curve is not as good as it looks." * (ratio >= _MUCH_WORSE)
    return f"The real miss is {significant(ratio, 2)} times the fitted one.{warning}"


def _report(fit: Fit, miss: Miss) -> Answer:
    unit = fit.units.get(fit.spec.y, "")

    def size(value: float) -> str:
        return with_unit(significant(value, 3), unit)

    header = ["rows", "number", "miss (root mean square)"]
    rows = [("Fitted", fit.n, miss.fitted), ("Not seen by the fit", miss.n, miss.test)]
    # An exact fit's misses are rounding errors, which make no ratio.
    verdict = [Remark(_verdict(miss.test / miss.fitted), "plain")] if fit.typical_miss else []
    side = "above" if miss.bias > 0 else "below"
    remarks = [f"The test rows lie {size(abs(miss.bias))} {side} the curve on average."]
    if miss.covered is not None:
        remarks.append(f"{miss.covered:,} of {miss.n:,} fall within their 95% prediction interval.")
    if miss.skipped:
        remarks.append(
            f"{miss.skipped:,} more could not be predicted: a blank, or a group that was not fitted."
        )
    if miss.n < _FEW:
        remarks.append("So few test rows give only a rough figure.")
    shown = [header, *([name, f"{count:,}", f"±{size(value)}"] for name, count, value in rows)]
    return Answer("Test of the fit", shown, [header, *rows], [*verdict, Remark(" ".join(remarks))])


USE = Use("Test the fit", _work_out, _is_asked)
