"""What a point is called on hover, and in a picture unless the user has typed a label for it."""

from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, is_text

ROW_NUMBER = ""
_DIGITS = 6


def naming_column(study: Study) -> str | None:
    """The first column of text that neither the model nor the runs use."""
    runs = study.document.shaping.runs
    spare = (n for n, cells in study.columns.items() if is_text(cells) and not (runs and n == runs.column))
    return next((name for name in spare if name not in study.spec.inputs), None)


def label_column(study: Study) -> str:
    """The chosen column, or else the first that names the rows, or else their numbers."""
    chosen = study.document.view.figure.label_by
    if chosen == ROW_NUMBER or chosen in study.columns:
        return chosen or ROW_NUMBER
    return naming_column(study) or ROW_NUMBER


def usual_label(study: Study, row: int) -> str:
    column = label_column(study)
    return (column and cell_text(study.columns[column], row, _DIGITS)) or f"row {row + 1}"
