"""A lesson, and the shorthand in which its steps are written."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from lsviz.documents.asking.question import Kind, Question
from lsviz.documents.bundled import bundled
from lsviz.documents.commands.scenes import at_scene
from lsviz.documents.document import Document, Scene, View, changed
from lsviz.documents.table import Table
from lsviz.documents.teaching.layers import Guess, Layers
from lsviz.spec import Model, Spec


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: Callable[[], tuple[Scene, ...]]  # Called when it is opened, so that start-up reads no data.
    tab: str = "Table"

    def opening(self) -> Document:
        scenes = self.scenes()
        return at_scene(replace(scenes[0].document, scenes=scenes), 0)


def step(
    question: str, do: str, notice: str, document: Document, asks: Question | None = None, **layers: Any
) -> Scene:
    """The document with these layers, and with nothing else on the chart that would compete with them."""
    crowded = layers.keys() & {"guess", "landscape", "sampling"}
    view = View(residual_bars=not crowded, confidence_band=False, layers=Layers(hide_notes=True, **layers))
    asks = asks and replace(asks, id=f"lesson/{zlib.crc32(question.encode())}")
    view = replace(view, question=asks, free=asks is None or asks.kind == "answer")
    caption = _with_whole_equations(f"{do}\n\n{notice}")
    textbook = changed(document, "spec.options.errors", "textbook")  # The figures that a course teaches.
    return Scene(question, caption, replace(textbook, view=view))


def asking(kind: Kind, words: str = "", *choices: str, at: float | None = None) -> Question:
    """Only a class sees it. With no words of its own, students read the step's caption."""
    return Question("", kind, _with_whole_equations(words), choices, at)


def _with_whole_equations(text: str) -> str:
    return re.sub(" ([=+]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)


def invented(name: str, x: Sequence[float], y: Sequence[float]) -> Document:
    columns = {"x": np.array(x, dtype=float), "y": np.array(y, dtype=float)}
    return Document(Table(name, columns, {}, "Made up for this lesson."), Spec(("x",), "y"))


def simulated(name: str) -> Document:
    """A known curve with seeded noise: arch is 2 + 1.6x − 0.14x², and wave is 2·sin(1.9x)."""
    table = bundled(__package__, name)
    return invented(f"A noisy {name}", table["x"].tolist(), table["y"].tolist())


def fitted_with(document: Document, model: Model) -> Document:
    return replace(document, spec=replace(document.spec, model=model))


def guess(document: Document, **values: float) -> Guess:
    return Guess.of(document.spec, values)
