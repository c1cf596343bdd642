"""What leaves in a link or a file, and the words that tell the sender so."""

from msgspec.structs import replace

from lsviz.documents.asking.results import Results
from lsviz.documents.document import Document
from lsviz.documents.point_names import naming_column
from lsviz.documents.study import Study
from lsviz.documents.table import Table
from lsviz.documents.topics import in_sight
from lsviz.wording import counted, first_few, listed

_MOST_NAMED = 7


def shareable(document: Document) -> Document:
    """Without what the sender cannot see: the unsaved views, and the models that were tried and left."""
    return replace(document, set_aside=(), shelved=())


def contents(study: Study, holder: str = "A link or a file", results: Results | None = None) -> str:
    """All that `shareable` holds besides the chart, which the sender may have forgotten."""
    document, table = shareable(study.document), study.document.table
    columns = [name for name in _unseen_columns(study) if name in table.columns]
    unseen_rows = (
        study.shown.size - int(study.in_any_run.sum()) - len(document.edits.deleted - document.edits.removed)
    )
    others = sorted(document.tables() - {table}, key=lambda other: other.name)
    views = (document, *document.inner())
    parts = {
        "every run": document.shaping.runs,
        f"{counted(len(columns), 'column')} not on the chart ({_some(columns)})": columns,
        f"{counted(unseen_rows, 'row')} that you filtered out or deleted": unseen_rows,
        "the values from before your edits": any(
            cell.row < table.size or cell.entered is not None for cell in document.edits.cells
        ),
        "the samples' names and all else that you marked on the plate": any(view.plate for view in views),
        "what you typed under Predict": any(view.questions for view in views),
        "the labels and names that you typed for the picture": any(
            each.view.figure.has_own_words for each in views
        ),
        counted(len(document.pins), "pinned fit"): document.pins,
        "the data as they were at What if": document.before,
        counted(len(document.scenes), "scene"): document.scenes,
        f"the whole of {listed([_described(other) for other in others])}": others,
    }
    besides = listed([words for words, present in parts.items() if present])
    left = " Your unsaved views stay here: keep one as a scene to send it." * bool(study.document.set_aside)
    held = f"{holder} holds all of {_named(table)}{f', with {besides}' if besides else ''}."
    return held + _answers(study, results) + left


def _answers(study: Study, results: Results | None) -> str:
    kept = results.concerning(study.document) if results else None
    if not kept:
        return ""
    parts = ["nicknames", *["measured rows"] * any(sheet.arrivals for sheet in kept.sheets), "answers"]
    whose = counted(len(kept.students), "student")
    return f" A file also holds the {listed(parts)} of {whose}. A link does not."


def exported(study: Study) -> str:
    """The same for the files of the fit."""
    document, unseen = study.document, _unseen_columns(study)
    altered = document.table.size and (document.edits.cells or document.edits.deleted)
    sentences = {
        "These show this run. The workbook adds every run's row, and the report its points too.": study.run,
        f"The workbook and the CSV also hold {_some(unseen)}.": unseen,
        "The report and the workbook list what you edited or deleted, with the old values.": altered,
        "The report and the workbook give each sample's name and concentration.": document.plate,
        "The report and the workbook answer what you typed under Predict.": in_sight(document, study.spec),
    }
    return " ".join(
        filter(None, [*(words for words, present in sentences.items() if present), named_in_report(study)])
    )


def named_in_report(study: Study) -> str:
    column = naming_column(study)
    named = [f"each point's {column}"] * bool(column) + ["your filters"] * bool(
        study.document.shaping.filters
    )
    return f"The report names {listed(named)}." if named else ""


def _unseen_columns(study: Study) -> list[str]:
    runs = study.document.shaping.runs
    seen = (*study.spec.inputs, study.spec.y, runs and runs.column)
    return [name for name in study.columns if name not in seen]


def _named(table: Table) -> str:
    return f"“{table.name}”" if table.size else "your points"


def _described(table: Table) -> str:
    rows = f"{counted(table.size, 'row')} of " if table.size else ""
    return f"{_named(table)} ({rows}{_some(list(table.columns))})"


def _some(names: list[str]) -> str:
    return listed(first_few(names, _MOST_NAMED))
