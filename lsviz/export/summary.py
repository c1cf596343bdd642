"""A fit as `lsviz fit` prints it."""

import json
from collections.abc import Sequence

import msgspec

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.charts.html import readout
from lsviz.charts.stage import Stage
from lsviz.documents.study import Study
from lsviz.uses.answer import Answer
from lsviz.uses.catalogue import kept_answers


def as_json(study: Study) -> str:
    fit = study.fit
    assert fit
    result = {
        "n": fit.n,
        "rss": fit.rss,
        "r_squared": fit.r_squared,
        "equation": fit.equation,
        "where": fit.where,
        "errors": fit.spec.options.errors,
        "allowed_for": fit.allowance and fit.allowance.words,
        "parameters": _records(fit.coefficients, fit.textbook.coefficients),
        "quantities": _records(fit.quantities, fit.textbook.quantities),
        "answers": {
            answer.title: {"table": answer.full, "remarks": [remark.text for remark in answer.remarks]}
            for answer in kept_answers(Stage(study))
        },
        "resting": study.resting,
        "notes": [{"code": note.code, "text": note.text, "rows": note.rows} for note in fit.notes],
    }
    encoded = msgspec.json.encode(result, enc_hook=lambda number: number.item())  # NaN becomes null.
    return json.dumps(json.loads(encoded), indent=2)  # In ASCII, which survives any shell's code page.


def as_text(study: Study) -> str:
    fit = study.fit
    assert fit
    rows = [readout.HEADER, *_lines(fit)]
    if textbook := [line[2] for line in _lines(fit.textbook) if fit.allowance]:
        rows = [[*row[:3], error, *row[3:]] for row, error in zip(rows, ["textbook", *textbook], strict=True)]
    paragraphs = [
        [*fit.equations("text"), *(f"where {line}" for line in fit.where)],
        _aligned(rows),
        [f"{readout.allowed_for(fit)} For the textbook's, add --errors textbook."] * bool(textbook),
        ["   ".join(f"{name} {value}" for name, value in readout.scores(fit).items())],
        [
            *filter(None, [study.alterations]),
            *readout.omissions(study),
            *readout.resting(study),
            *(note.text for note in fit.notes),
        ],
        *map(answer_lines, kept_answers(Stage(study))),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def answer_lines(each: Answer) -> list[str]:
    return [*filter(None, [each.title, each.lead]), *_aligned(each.table), *(text for text, _ in each.said)]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    ]


def _lines(fit: Fit) -> list[list[str]]:
    """With no tooltip to hold them, enough digits are printed to check against another program."""
    return [
        readout.estimate_cells(row, figures=4, commas=False) for row in (*fit.coefficients, *fit.quantities)
    ]


def _records(estimates: Sequence[Estimate], textbook: Sequence[Estimate]) -> list[dict[str, object]]:
    return [
        {field: getattr(row, field) for field in ("name", "value", "stderr", "low", "high")}
        | {"textbook_stderr": plain.stderr}
        for row, plain in zip(estimates, textbook, strict=True)
    ]
