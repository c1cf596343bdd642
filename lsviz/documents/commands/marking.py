"""Saying what a plate's wells hold. Each command is about the rectangle that the user has chosen."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fitting.sample import LARGEST
from lsviz.documents.commands.cells import LeaveOut
from lsviz.documents.commands.command import Edit
from lsviz.documents.document import Document, changed
from lsviz.documents.plates.plate import CONCENTRATION, LONGEST_NAME, NET, Plate, Well, signals
from lsviz.documents.plates.selection import (
    AUTOMATIC,
    TILES,
    Selection,
    divided,
    likeliest,
    selected,
    tile_of,
)
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import to_figures
from lsviz.spec import Curve, Line, Model, Polynomial
from lsviz.typed import Entry, ReadOptions, read_entries
from lsviz.typed.commas import at_commas
from lsviz.wording import counted

_MOST_REPLICATES = 4
_LONGEST_TEXT = 10_000
_STRAIGHT = 0.999  # The correlation of standards that need no curve.
_SERIAL = 30  # The highest standard over the lowest, from which they are taken to cover an S-curve.
_UNIT = r"(?<=[\d\s])\s*((?![eE][-+]?\d)[^\W\d_][^\s,;]*|%)"


class _OnWells(Edit, frozen=True):
    aimed = True
    wells: str = ""  # Such as "A1:H2". A series starts at the first of these corners.

    def apply(self, document: Document) -> Document:
        if document.plate is None:
            return document
        wells = selected(self.wells)
        marked = changed(document, "shaping.plate", self.marked(document, document.plate, wells))
        is_unchosen = not document.shelved and document.spec.model == usual_model(document)
        if is_unchosen and (model := usual_model(marked)) != document.spec.model:
            return _fitted_by(marked, model)
        return marked

    def marked(self, document: Document, plate: Plate, wells: Selection) -> Plate:
        raise NotImplementedError


class ClearWells(_OnWells, frozen=True):
    def marked(self, document: Document, plate: Plate, wells: Selection) -> Plate:
        return _with(plate, wells, ())


class MarkBlanks(_OnWells, frozen=True):
    def marked(self, document: Document, plate: Plate, wells: Selection) -> Plate:
        return _with(plate, wells, (Well(row, "blank") for row in wells.ravel().tolist()))


class MarkStandards(_OnWells, frozen=True):
    concentrations: str = ""  # The highest, or a list. A unit may follow.
    step: str = "2"
    ends_in_blank: bool = False
    replicates: str = AUTOMATIC

    def marked(self, document: Document, plate: Plate, wells: Selection) -> Plate:
        text, style = self.concentrations[:_LONGEST_TEXT], document.table.style
        units = set(re.findall(_UNIT, text))
        if len(units) > 1:
            raise LsvizError("These concentrations have more than one unit. Give them all in the same one.")
        unit = units.pop()[:LONGEST_NAME] if units else plate.unit
        others = (well for well in _with(plate, wells, ()).wells if well.kind == "standard" and well.amount)
        if plate.unit not in ("", unit) and any(others):
            raise LsvizError(f"The other standards are in {plate.unit}. Give these in that unit too.")
        amounts = _numbers("Concentrations", re.sub(_UNIT, "", text), style)
        if not amounts:
            raise LsvizError("Type the highest standard's concentration, or a list of them all.")
        if len(amounts) > 1 and self.ends_in_blank and 0 not in amounts:
            amounts.append(0.0)
        sets = self._sets(wells, amounts, plate.readings(document.own_columns()))
        if len(amounts) == 1:
            amounts = self._series(amounts[0], len(sets), style)
        if len(amounts) != len(sets):
            raise LsvizError(
                f"There are {len(amounts)} concentrations for {counted(len(sets), 'standard')}. "
                "Type one for each, or choose other wells."
            )
        marks = (
            Well(row, "blank" if self.ends_in_blank and not each else "standard", each)
            for each, rows in zip(amounts, sets, strict=True)
            for row in rows
        )
        return replace(_with(plate, wells, marks), unit=unit)

    def _sets(self, wells: Selection, amounts: list[float], readings: np.ndarray) -> list[list[int]]:
        """A series runs along the longer side. A few wells with one concentration are one standard."""
        if self.replicates in TILES:
            return divided(wells, TILES[self.replicates])
        if len(amounts) == 1 and wells.size < _MOST_REPLICATES:
            return [wells.ravel().tolist()]
        each, left_over = divmod(wells.size, len(amounts)) if len(amounts) > 1 else (min(wells.shape), 0)
        if left_over:
            raise LsvizError(
                f"{counted(wells.size, 'well')} cannot be shared evenly among {len(amounts)} concentrations. "
                "Type one for each standard, or choose other wells."
            )
        tile = likeliest(wells, each, readings)
        if len(amounts) == 1 and wells.shape[0] != wells.shape[1]:
            tile = (1, each) if wells.shape[1] == each else (each, 1)
        if tile is None or (len(amounts) == 1 and each > _MOST_REPLICATES):
            raise LsvizError("It is not clear which of these wells are alike. Choose that under Replicates.")
        return divided(wells, tile)

    def _series(self, top: float, length: int, style: ReadOptions) -> list[float]:
        steps = _folds("Step", self.step, style) or [2.0]
        if len(steps) > 1:
            raise LsvizError("Give one step, such as 2. For uneven steps, list the concentrations.")
        series = [to_figures(top * steps[0] ** -place, 12) for place in range(length)]
        return [*series[:-1], 0.0] if self.ends_in_blank and length > 1 else series


class MarkSamples(_OnWells, frozen=True):
    sample_names: str = ""
    dilution: str = ""  # One for all, or a list.
    replicates: str = AUTOMATIC

    def marked(self, document: Document, plate: Plate, wells: Selection) -> Plate:
        columns, text = document.own_columns(), self.sample_names[:_LONGEST_TEXT]
        readings = plate.readings(columns)
        if "\t" in text and "\n" in text.strip("\r\n"):
            sets, names = self._as_pasted(wells, text)
        else:
            sets, names = self._sets(plate, wells), _names(text)
        read = [
            rows for rows in sets if any(np.isfinite(readings[n]) or plate.note(columns, n) for n in rows)
        ]
        if not read:
            raise LsvizError("These wells have no readings. Choose others.")
        if len(names) == len(sets):
            names = [name for name, rows in zip(names, sets, strict=True) if rows in read]
        sets, dilutions = read, _folds("Dilution", self.dilution, document.table.style)
        for noun, given in (("name", names), ("dilution", dilutions)):
            if len(given) not in (0, 1, len(sets)):
                raise LsvizError(
                    f"There are {counted(len(given), noun)} for {counted(len(sets), 'sample')}. "
                    "Type one for each, or choose other wells."
                )
        if "\t" in self.dilution.strip() and len(dilutions) > 1:  # Pasted cells run along the rows.
            dilutions = [dilutions[sorted(sets, key=min).index(rows)] for rows in sets]
        others = {(well.name, well.amount) for well in plate.wells if well.row not in wells}
        # Samples that are marked again keep whatever is not typed.
        was = {frozenset(rows): key for key, rows in plate.replicates("sample").items()}
        taken = {name for name, _ in others}
        if len(names) == 1 < len(sets) and len(dilutions) <= 1:
            names = list(islice(_unused(f"{names[0][: LONGEST_NAME - 3]} ", taken), len(sets)))
        fresh = _unused("S", taken | {was[key][0] for rows in sets if (key := frozenset(rows)) in was})
        marks = []
        for place, rows in enumerate(sets):
            name, dilution = was.get(frozenset(rows), ("", 1.0))
            name = names[place % len(names)] if names else name or next(fresh)
            dilution = dilutions[place % len(dilutions)] if dilutions else dilution
            if (name, dilution) in others:  # The names of the last wells may still stand in the box.
                raise LsvizError(
                    f"Other wells are “{name}” already. Type other names, or choose all its wells at once."
                )
            marks += [Well(row, "sample", dilution, name) for row in rows]
        return _with(plate, wells, marks)

    def _as_pasted(self, wells: Selection, text: str) -> tuple[list[list[int]], list[str]]:
        """A block of cells lies as the plate does, with a name for each well or for each sample."""
        lines = [line.split("\t") for line in text.strip("\r\n").splitlines()]
        upright, sets = np.sort(wells, axis=None).reshape(wells.shape), defaultdict(list)
        height, width = len(lines), max(map(len, lines))
        tile = wells.shape[0] // height, wells.shape[1] // width
        is_whole = tile in TILES.values() and wells.shape == (tile[0] * height, tile[1] * width)
        if not is_whole:
            raise LsvizError(
                f"{height} × {width} names do not lie over {wells.shape[0]} × {wells.shape[1]} wells. "
                "Paste a name for each well or for each sample, as they lie on the plate."
            )
        for (across, down), row in np.ndenumerate(upright.T):
            for name in lines[down // tile[0]][across // tile[1] :][:1]:
                sets[name.strip()[:LONGEST_NAME]].append(int(row))
        sets.pop("", None)
        return list(sets.values()), list(sets)

    def _sets(self, plate: Plate, wells: Selection) -> list[list[int]]:
        """As they are already, or else as the standards lie."""
        if self.replicates in TILES:
            return divided(wells, TILES[self.replicates])
        known = [rows for rows in plate.replicates("sample").values() if np.isin(rows, wells).all()]
        if sum(map(len, known)) == wells.size:
            return known
        tiles = Counter(filter(None, map(tile_of, plate.replicates("standard").values())))
        if not tiles:
            raise LsvizError("Say under Replicates which wells are one sample, or mark the standards first.")
        return divided(wells, tiles.most_common(1)[0][0])


class LeaveOutWells(Edit, frozen=True):
    aimed = True
    wells: str = ""

    def apply(self, document: Document) -> Document:
        return LeaveOut(frozenset(selected(self.wells).ravel().tolist())).apply(document)


class ChooseSignal(Edit, frozen=True):
    aimed = True
    value: str = ""

    def apply(self, document: Document) -> Document:
        if not (plate := document.plate) or self.value not in signals(document.table):
            return document
        reference = "" if plate.reference == self.value else plate.reference
        return changed(document, "shaping.plate", replace(plate, signal=self.value, reference=reference))


class ChooseReference(Edit, frozen=True):
    aimed = True
    value: str = ""

    def apply(self, document: Document) -> Document:
        is_known = document.plate and self.value in {"", *signals(document.table)} - {document.plate.signal}
        return changed(document, "shaping.plate.reference", self.value) if is_known else document


class MarkLike(Edit, frozen=True):
    """As another plate was marked and fitted. Its samples were other ones, so their names stay behind."""

    aimed = True
    plate: Plate
    model: Model

    def apply(self, document: Document) -> Document:
        if (own := document.plate) is None:
            return document
        names = dict.fromkeys(well.name for well in self.plate.wells if well.name)
        numbered = {name: f"S{number}" for number, name in enumerate(names, 1)}
        wells = tuple(replace(well, name=numbered.get(well.name, "")) for well in self.plate.wells)
        like = self.plate if self.plate.suits(document.table) else replace(own, unit=self.plate.unit)
        return _fitted_by(changed(document, "shaping.plate", replace(like, wells=wells)), self.model)


def _fitted_by(document: Document, model: Model) -> Document:
    return changed(changed(document, "spec.model", model), "view.log_x", isinstance(model, Curve))


def usual_model(document: Document) -> Model:
    """The curve that the standards call for, until the user chooses one."""
    columns = document.own_columns()
    known = np.isfinite(columns[CONCENTRATION] + columns[NET])
    x, y = columns[CONCENTRATION][known], columns[NET][known]
    doses = np.unique(x[x > 0])
    if doses.size < 4 or not np.ptp(y) or abs(np.corrcoef(x, y)[0, 1]) > _STRAIGHT:
        return Line()
    return Curve("dose-response") if doses.size > 4 and doses[-1] >= _SERIAL * doses[0] else Polynomial(2)


def _with(plate: Plate, wells: Selection, marks: Iterable[Well]) -> Plate:
    """New marks take the place of the old in the list too, which is the order of the results."""
    first = next((place for place, well in enumerate(plate.wells) if well.row in wells), len(plate.wells))
    later = (well for well in plate.wells[first:] if well.row not in wells)
    return replace(plate, wells=(*plate.wells[:first], *marks, *later))


def _names(text: str) -> list[str]:
    parts = re.split(r"[\n\t]" if re.search(r"[\n\t]", text.strip()) else "[,;]", text)
    return [name.strip()[:LONGEST_NAME] for name in parts if name.strip()]


def _unused(stem: str, taken: set[str]) -> Iterator[str]:
    return (name for number in count(1) if (name := f"{stem}{number}") not in taken)


def _numbers(box: str, text: str, style: ReadOptions) -> list[float]:
    """Set apart by spaces or semicolons. A comma among those is part of a number, unless a space follows."""
    text = re.sub(r"(?<=\d) (?=0\d\d(?!\d))", "", text.strip(" \t\n,;"))  # 1 000
    if re.fullmatch(r"[1-9] \d{3}", text):
        one, two = text.replace(" ", ""), text.replace(" ", "; ")
        raise LsvizError(f"{box}: {text} could be one number or a list. Type {one} or {two}.")
    cells = re.split(r",?[\s;]+", text)
    if len(cells) == 1 and not re.fullmatch(r"0,\d+", text):
        cells = at_commas(Entry(box, text), style, may_guess=False)
    values = read_entries([Entry(box, cell) for cell in cells if cell], np.empty(0), style)
    if not ((values >= 0) & (values < LARGEST)).all():
        raise LsvizError(f"{box}: give plain numbers, with none below 0.")
    return list(values.tolist())


def _folds(box: str, text: str, style: ReadOptions) -> list[float]:
    """10, 1:10, 1/10 and 10x are the same dilution."""
    before, after = r"(?<![\d.])1 ?(?::|/|in) ?", r"(?:[x×]|-?fold)"
    apart = re.sub(rf",(?={before}|[x×])|(?<=[x×d]),", ";", text[:_LONGEST_TEXT])  # 1:10,1:100
    bare = re.sub(f"{before}|{after}", "", apart)
    folds = _numbers(box, bare, style)
    if any(fold < 1 for fold in folds):
        raise LsvizError(f"{box}: give how many times it is diluted, such as 10 for one part in ten.")
    return folds
