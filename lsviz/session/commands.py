"""The commands that a session takes, and the numbered envelope in which each arrives."""

from collections.abc import Mapping
from typing import Any

from lsviz.documents.commands import (
    answers,
    asking,
    cells,
    column_roles,
    figure_edits,
    filtering,
    grips,
    looking,
    marking,
    naming,
    peaks,
    pins,
    remodelling,
    replicating,
    reshaping,
    runs,
    scenes,
    settings,
    stacking,
)
from lsviz.documents.commands.command import Command
from lsviz.spec import Record


class Undo(Command, frozen=True):
    pass


class Redo(Command, frozen=True):
    pass


class Present(Command, frozen=True):
    scale: float  # How much to enlarge the charts for a room, or 0 to leave it.


class Cancel(Command, frozen=True):
    pass


class SearchAgain(Command, frozen=True):
    pass


COMMANDS: tuple[type[Command], ...] = (
    *(Undo, Redo, looking.Zoom, looking.Turn, Present, Cancel, SearchAgain),
    *(cells.Move, cells.Add, cells.Type, cells.Paste, cells.LeaveOut, cells.Delete, cells.Restore),
    *(settings.Set, settings.Ask, settings.ChooseWalk, grips.Grip, stacking.Stack),
    *(settings.ChooseSamples, settings.ClearLayers),
    *(runs.ShowRun, runs.ShareAmongRuns, runs.OpenResults),
    *(replicating.Replicate, marking.MarkBlanks, marking.MarkStandards, marking.MarkSamples),
    *(marking.ClearWells, marking.LeaveOutWells, marking.ChooseSignal, marking.ChooseReference),
    marking.MarkLike,
    *(naming.NameColumns, naming.StartAfresh),
    *(column_roles.ChooseY, column_roles.ChooseX, column_roles.ChooseGroup, column_roles.Renumber),
    *(remodelling.Remodel, remodelling.Adjust, remodelling.Amend, remodelling.PlainFit),
    *(peaks.PlacePeak, peaks.RangePeaks, peaks.CountPeaks),
    *(remodelling.ChooseTerms, remodelling.ShapeCoefficient),
    *(remodelling.Constrain, remodelling.Derive, remodelling.ShareParameters),
    *(reshaping.Define, reshaping.SetUncertainty),
    *(filtering.FilterBy, filtering.KeepValues, filtering.Limit, filtering.HoldOut, filtering.DrawAgain),
    *(figure_edits.SizeFigure, figure_edits.LimitAxis, figure_edits.LabelRows, figure_edits.LabelPoint),
    *(figure_edits.ListResults, figure_edits.RenameResult, figure_edits.MoveBox),
    *(pins.AddPin, pins.UsePin, pins.RemovePin, pins.RefreshPin, pins.WhatIf),
    *(scenes.Step, scenes.ShowScene, scenes.KeepScene, scenes.ReviseScene),
    *(scenes.MoveScene, scenes.DeleteScene, scenes.ReturnToView),
    *(asking.AskClass, asking.AskAfresh, asking.ReviseQuestion, asking.KeepRows),
    *(answers.ShowAnswers, answers.RemoveAnswer),
)


class Aim(Record, frozen=True):
    """The table that the user was looking at."""

    table: str
    columns: tuple[str, ...] = ()  # Those of a blank start, which can be given other names.
    apart: bool = False  # It is set apart from their own work, as a lesson is.


class Numbered(Record, frozen=True):
    number: int
    command: Any  # Checked by itself, so that a bad one cannot block those behind it.
    aim: Aim | None = None
    box: str = ""  # The text box that it came from, where a refusal belongs.


def renamed(part: Any, names: Mapping[str, str], is_name: bool = False) -> Any:
    """A command's JSON, with other names for its columns."""
    if isinstance(part, dict):
        return {
            key: renamed(each, names, key in ("column", "columns", "adjusted_along"))
            for key, each in part.items()
        }
    if isinstance(part, list):
        return [renamed(each, names, is_name) for each in part]
    return names.get(part, part) if is_name else part
