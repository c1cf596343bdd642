"""Whom a board is drawn for, when there is a class."""

from dataclasses import dataclass

from lsviz.documents.asking.results import Results


@dataclass(frozen=True)
class Audience:
    results: Results
    student: str | None = None  # On a student's own board. On the teacher's, None.
    fixed: bool = False  # That student can move no handle.
    named: bool = False  # The teacher's board says who gave each answer.
    listed: bool = False  # It lists them all, so that one can be removed.
    as_given: bool = False  # Any changes to the data are the teacher's, and not that student's.
