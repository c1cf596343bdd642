"""A view without the settings that outlast a change of columns, rows or model, and may still name them."""

from msgspec.structs import replace

from lsviz.analysis.fitting.predictors import holds_categories
from lsviz.analysis.results.prediction import among
from lsviz.documents import topics
from lsviz.documents.asking.question import Pool
from lsviz.documents.document import Document, View
from lsviz.documents.figure_settings import LONGEST_WORDS, FigureSettings, Renaming
from lsviz.documents.outlook import OF_A_COLUMN, Outlook
from lsviz.documents.point_names import ROW_NUMBER, usual_label
from lsviz.documents.table import Table
from lsviz.documents.teaching.layers import Guess, Layers
from lsviz.documents.trimming.usage import Usage


def trimmed_view(document: Document, fit: Usage) -> View:
    return replace(document.view, layers=_layers(document.view.layers, fit), figure=_figure(document, fit))


def trimmed_questions(document: Document, fit: Usage) -> tuple[tuple[str, str], ...]:
    """A value of a text x that was chosen may since have been filtered out."""
    kinds = {
        topic(name): cells[fit.shown]
        for name, cells in fit.study.columns.items()
        if name == fit.spec.group or (name in fit.spec.x and holds_categories(cells))
        for topic in (topics.slid, topics.when)
    }
    asked = topics.in_sight(document, fit.spec)
    return tuple(
        (about, text) for about, text in asked if about not in kinds or among(kinds[about], [text]).any()
    )


def trimmed_pool(pool: Pool, table: Table) -> Pool:
    columns = tuple(name if name in table.columns else "" for name in pool.columns)
    return replace(pool, columns=columns, team=pool.team if pool.team in table.columns else "")


def trimmed_outlook(outlook: Outlook, fit: Usage) -> Outlook:
    def is_on_show(axis: str) -> bool:
        title = axis.partition("/")[2].rpartition("/")[0]
        if axis.startswith(OF_A_COLUMN):
            return title in fit.names
        return not title.endswith("]") or title in fit.results | fit.names  # Such as "slope [a group]".

    return replace(outlook, zoom=tuple(each for each in outlook.zoom if is_on_show(each.axis)))


def _layers(layers: Layers, fit: Usage) -> Layers:
    def known(name: str) -> str:
        return name if name in fit.results else ""

    guess = layers.guessed if layers.guessed and layers.guessed.suits(fit.spec) else Guess.of(fit.spec, {})
    values = tuple(pair for pair in guess.values if known(pair[0]) or not fit.results)
    guess = replace(guess, values=values, ranges=tuple(each for each in guess.ranges if known(each[0])))
    landscape, sampling = layers.landscape, layers.sampling
    return replace(
        layers,
        guessed=guess if values else None,
        landscape=replace(landscape, across=known(landscape.across), up=known(landscape.up)),
        sampling=replace(sampling, parameter=known(sampling.parameter)),
    )


def _figure(document: Document, fit: Usage) -> FigureSettings:
    """A labelled point takes its words along, and so needs no column of names."""
    figure, spec, study = document.view.figure, fit.spec, fit.study.showing(document)
    names = tuple(pair for pair in figure.names_for(document.spec).items() if pair[0] in fit.results)
    labels = tuple(
        (row, words or _cut_short(usual_label(study, row)))
        for row, words in figure.labels
        if row < study.shown.size and study.shown[row]
    )
    return replace(
        figure,
        axes=tuple(each for each in figure.axes if each.column in fit.names),
        listed=tuple(name for name in figure.listed if name in fit.results),
        unlisted=tuple(name for name in figure.unlisted if name in fit.results),
        renaming=Renaming(spec.x, spec.y, spec.model, names) if names else None,
        labels=labels,
        label_by=figure.label_by if figure.label_by in (*fit.names, ROW_NUMBER) else None,
    )


def _cut_short(words: str) -> str:
    return words if len(words) <= LONGEST_WORDS else f"{words[: LONGEST_WORDS - 1]}…"
