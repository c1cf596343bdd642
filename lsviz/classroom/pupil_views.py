"""Which of the teacher's views a student has, and what is left of it for them."""

from msgspec.structs import replace

from lsviz.documents.asking.asked import is_closed
from lsviz.documents.asking.pooling import pooled, without_rows
from lsviz.documents.asking.results import Answer, Heading, Results, Sheet, Topic
from lsviz.documents.commands.scenes import at_scene
from lsviz.documents.document import Document, changed
from lsviz.documents.teaching.layers import Guess, Landscape, Layers
from lsviz.spec import Spec


def followed(teachers: Document) -> Document | None:
    """A teacher who has scenes and is in none is at work, unless that view asks something."""
    return teachers if teachers.scene is not None or not teachers.scenes or teachers.view.question else None


def own_scene(teachers: Document, was: Document | None) -> Document:
    """The scene that a student was in, though it may have been renamed, moved or deleted."""
    scenes = teachers.scenes
    if was is None or was.scene is None:
        return at_scene(teachers, 0)
    old, place = was.scenes[was.scene], was.scene

    def likeness(index: int) -> tuple[bool, bool, int]:
        return scenes[index].document is old.document, scenes[index].name == old.name, -abs(index - place)

    return at_scene(teachers, max(range(len(scenes)), key=likeness))


def for_students(view: Document, results: Results) -> Document:
    """The same for all of them. While they measure, it holds none of the class's rows."""
    question = view.view.question
    layers = replace(view.view.layers, hide_notes=True)  # Notes name other columns.
    kind = question.kind if question else "answer"
    if kind != "answer":
        kept = view.scenes[view.scene].document.view.layers if view.scene is not None else Layers()
        plain = Layers(hide_fit=layers.hide_fit, hide_notes=True)
        layers = {
            # They start from the scene's guess, and never from the one in the teacher's hand.
            "guess": replace(
                plain,
                guessed=kept.guessed,
                squares=layers.squares,
                flat=layers.flat,
                landscape=Landscape(
                    on=layers.landscape.on, across=layers.landscape.across, up=layers.landscape.up
                ),
            ),
            "sample": replace(
                plain, guessed=layers.guessed, sampling=replace(layers.sampling, on=False, drawn=0)
            ),
        }.get(kind, plain)
    if layers.hide_fit:  # Samples would need a truth.
        layers = replace(layers, sampling=replace(layers.sampling, on=False))
    shown = replace(view.view, layers=layers, free=view.view.free and kind not in ("measure", "sample"))
    if kind != "answer":  # On a phone, the chart needs the room.
        shown = replace(shown, residual_bars=False, confidence_band=False)
    view = replace(view, view=shown, set_aside=(), shelved=(), questions=())
    if layers.hide_fit:
        view = replace(view, pins=(), before=None)
    return without_rows(view) if kind == "measure" else pooled(view, results)


def with_answer(view: Document, spec: Spec, student: str, topic: Topic | None, answer: Answer) -> Document:
    """`spec` is the one that is fitted."""
    question = view.view.question
    if question is None:
        return view
    if question.kind == "measure" and topic and answer.rows:
        arrivals = tuple((student, row) for row in range(len(answer.rows)))
        own = Sheet(topic, Heading(""), {student: answer}, arrivals)
        return pooled(changed(view, "pool.screened", False), Results(sheets=(own,)))
    if answer.values:
        start = view.view.layers.guessed
        start = start if start and start.suits(spec) else Guess.of(spec, {})
        view = changed(view, "view.layers.guessed", replace(start, values=answer.values))
    if question.kind == "guess":
        view = changed(view, "view.layers.guess", bool(answer.values) or not is_closed(view))
    return view
