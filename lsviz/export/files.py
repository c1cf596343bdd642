"""The files that a fit can leave as, by their endings."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from lsviz.analysis.results.fit import Fit
from lsviz.documents.study import Study
from lsviz.errors import LsvizError

WORKBOOK_CELLS = 3_000_000  # Which also keeps well within Excel's 1,048,576 rows.
SCRIPT_VALUES = 500_000  # Each is a literal that Python must compile.


@dataclass(frozen=True)
class Format:
    label: str
    module: str  # Imported when it is used, since the Share menu is drawn on every rerun.
    room: Callable[[Study, Fit], tuple[int, int]] | None = None  # Its rows, and the most it can take.

    def refusal(self, study: Study) -> str:
        """Why this file cannot be made, or nothing. Quick enough to ask before offering it."""
        if study.fit is None:
            return str(study.problem)
        rows, most = self.room(study, study.fit) if self.room else (0, 0)
        if rows <= most:
            return ""
        return (
            f"{self.label}: there is room for {most:,} rows of these columns, and the table has {rows:,}. "
            "Export it as CSV, or filter the rows."
        )

    def make(self, study: Study) -> bytes:
        if refusal := self.refusal(study):
            raise LsvizError(refusal)
        contents: bytes = import_module(f"lsviz.export.{self.module}").make(study, study.fit)
        return contents


def _workbook_room(study: Study, fit: Fit) -> tuple[int, int]:
    added = len(fit.problem.variables) + 4  # At most a step for each variable, and the results.
    return int(study.shown.sum()), WORKBOOK_CELLS // (len(study.columns) + added)


def _script_room(study: Study, fit: Fit) -> tuple[int, int]:
    spec = fit.spec
    others = (spec.y, spec.group, spec.options.sigma, spec.options.sigma_x)
    return fit.n, SCRIPT_VALUES // (len(spec.x) + sum(map(bool, others)))


FORMATS = {
    ".html": Format("Report", "report"),
    ".xlsx": Format("Workbook", "workbook", _workbook_room),
    ".csv": Format("Data and fit", "csv_file"),
    ".py": Format("Python script", "script", _script_room),
}


def write(study: Study, path: Path) -> None:
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise LsvizError(f"To export {path.name}, end its name with one of {', '.join(FORMATS)}.")
    save(kind.make(study), path)


def save(contents: bytes, path: Path) -> None:
    try:
        path.write_bytes(contents)
    except OSError as error:
        raise LsvizError(f"{path} could not be written: {error.strerror}.") from None
