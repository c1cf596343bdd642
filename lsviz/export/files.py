"""The files that a fit can leave as, by their endings."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from lsviz.documents.study import Study
from lsviz.errors import LsvizError


@dataclass(frozen=True)
class Format:
    label: str
    mime: str
    module: str  # Imported when it is used, since the Share menu is drawn on every rerun.

    def make(self, study: Study) -> bytes:
        if study.fit is None:
            raise study.problem or LsvizError("There is no fit to export yet.")
        contents: bytes = import_module(f"lsviz.export.{self.module}").make(study, study.fit)
        return contents


FORMATS = {
    ".html": Format("Report", "text/html", "report"),
    ".xlsx": Format(
        "Workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "workbook"
    ),
    ".csv": Format("Data and fit", "text/csv", "table"),
    ".py": Format("Python script", "text/x-python", "script"),
}


def write(study: Study, path: Path) -> None:
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise LsvizError(f"To export {path.name}, end its name with one of {', '.join(FORMATS)}.")
    contents = kind.make(study)
    try:
        path.write_bytes(contents)
    except OSError as error:
        raise LsvizError(f"{path} could not be written: {error.strerror}.") from None
