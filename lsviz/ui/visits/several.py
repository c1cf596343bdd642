"""Several files, or several sheets of one, held so that they can be read again as runs."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
from msgspec.structs import replace

from lsviz.analysis.runs.solving import check_count
from lsviz.documents import opening
from lsviz.documents.commands.command import ListEdit
from lsviz.documents.document import Document, changed
from lsviz.documents.runs.names import in_order, usual_start
from lsviz.documents.runs.stack import stacked_runs
from lsviz.errors import LsvizError
from lsviz.tables import AmbiguousFile, ReadOptions
from lsviz.tables.preview import Preview, preview
from lsviz.tables.several import Source, read_runs, run_names
from lsviz.ui.visits.upload import Upload


@dataclass(eq=False)
class Several(Upload):
    """Every choice of how to read applies to them all."""

    files: tuple[tuple[str, slice], ...] = ()  # Each one's place in `data`.
    sheets: tuple[str, ...] = ()  # Or the runs are these sheets of one workbook.
    was_opened: bool = False  # Then it is being read again, as the same piece of work.

    @property
    def title(self) -> str:
        return f"{self.name}, {len(self.sheets)} sheets" if self.sheets else self.name

    @cached_property
    def shown(self) -> Preview:
        if self.sheets:
            return preview(self.data, replace(self.options, sheet=self.sheets[0]), None)
        return preview(self.data[self.files[0][1]], self.options, None)

    def rereads(self, before: Document) -> bool:
        """Any twenty files have the same name, so that does not tell."""
        return self.was_opened if self.files else super().rereads(before)

    def open(self, before: Document) -> Document | None:
        names = run_names([name for name, _ in self.files])
        sources = [Source(name, self.data[place]) for name, (_, place) in zip(names, self.files, strict=True)]
        runs = read_runs(sources or [Source(sheet, self.data, sheet) for sheet in self.sheets], self.options)
        for name, run in runs.items():
            if isinstance(run, AmbiguousFile) and run.answers:
                # Its answers hold its own sheet and separator, which need not be the others'.
                own = {part: getattr(self.options, part) for part in ("sheet", "separator", "encoding")}
                answers = {label: replace(options, **own) for label, options in run.answers.items()}
                self.question = AmbiguousFile(f"{name}: {run.question}", answers=answers)
                return None
        subject = usual_start(names).strip(" _/")  # So that a report says what the files were of.
        opened = opening.following(before, stacked_runs(f"{subject}, " * bool(subject) + self.name, runs))
        was, now = before.shaping.runs, opened.shaping.runs
        is_again, self.was_opened = self.was_opened, True
        if not (is_again and was and now):
            return opening.next_in_series(before, opened)
        kept = opening.set_up_like(before, opened, same_sheet=True, same_rows=False)
        return changed(kept, "shaping.runs", replace(now, chosen=was.chosen))


def unbundled(sent: Upload) -> Several:
    """The browser sends them as one, after a line that lists their names and sizes."""
    assert isinstance(sent.data, bytes)
    start = sent.data.find(b"\n") + 1
    try:
        listed = msgspec.json.decode(sent.data[:start], type=list[tuple[str, int]])
    except msgspec.MsgspecError:
        listed = []
    check_count(len(listed))
    files = []
    for name, size in listed:
        if name.lower().endswith(".lsviz"):
            raise LsvizError(f"{name} holds its own work, so it cannot be a run. Open it by itself.")
        files.append((name, slice(start, start := start + size)))
    if not files or start != len(sent.data):
        raise LsvizError("The files did not all arrive. Choose them again.")
    files.sort(key=lambda file: in_order(file[0]))
    return Several(sent.name, sent.data, files=tuple(files))


def with_sheets(upload: Upload | None, change: ListEdit) -> Upload:
    """The same workbook. One sheet is opened as it would be alone."""
    if upload is None or (isinstance(upload, Several) and upload.files):
        raise LsvizError("That workbook is no longer open. Choose the file again.")
    chosen = change.of(upload.sheets if isinstance(upload, Several) else ())
    sheets = tuple(sheet for sheet in upload.shown.sheets if sheet in chosen)
    options = upload.options
    if not isinstance(upload, Several):  # Cells that were picked in one sheet may be wrong in the others.
        options = ReadOptions(decimal=options.decimal, day_first=options.day_first, clock=options.clock)
    if len(sheets) < 2:
        return Upload(upload.name, upload.data, replace(options, sheet=next(iter(sheets), None)))
    options, again = replace(options, sheet=None), isinstance(upload, Several)
    return Several(upload.name, upload.data, options, sheets=sheets, was_opened=again)
