"""The options that say how to read a file and what to fit, which `lsviz fit` and `lsviz page` share."""

import argparse
from typing import TYPE_CHECKING, Any, get_args

from lsviz.cli.files import contents
from lsviz.errors import LsvizError
from lsviz.spec import Options, Spec

if TYPE_CHECKING:
    from lsviz.documents.document import Document
    from lsviz.documents.table import Table
    from lsviz.typed.options import ReadOptions


def add_to(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the fit", argument_default=argparse.SUPPRESS).add_argument
    add("--model", help='"line" (the default), "cubic", "logistic", a formula, ...')
    add("--x", action="append", metavar="COL", help="repeat it for several columns")
    add("--y", metavar="COL")
    add("--row-start", type=float, metavar="X", help="x is the row's number, counted from this")
    add("--row-step", type=float, metavar="DX", help="and in these steps")
    add("--sigma", metavar="COL", help="y's uncertainty: a column, a number, a percentage or 'counts'")
    add("--sigma-x", metavar="COL", help="the same for x")
    add("--relative-sigma", dest="absolute_sigma", action="store_false", help="trust only their proportions")
    add("--loss", choices=get_args(Options.__annotations__["loss"]))
    add("--weighting", choices=get_args(Options.__annotations__["weighting"]), help="by the fitted value")
    add("--errors", choices=get_args(Options.__annotations__["errors"]), help="auto allows for runs and fans")
    add("--ridge", type=float, metavar="LAMBDA")
    add("--x-min", type=_number_or_date, metavar="X")
    add("--x-max", type=_number_or_date, metavar="X")
    add("--log-y", action="store_true", help="fit log y, as Excel and calculators do")
    add("--fix", dest="fixed", type=_assignment, action="append", metavar="NAME=VALUE")
    add("--start", type=_assignment, action="append", metavar="NAME=VALUE")
    add("--bound", dest="bounds", type=_bound, action="append", metavar="NAME=LOW:HIGH")
    add("--quantity", dest="quantities", action="append", metavar="NAME=FORMULA")
    add("--group", metavar="COL", help="fit one curve for each of its values")
    add("--shared", action="append", metavar="NAME", help="a parameter common to the groups, or to the runs")

    add = parser.add_argument_group("reading the file", argument_default=argparse.SUPPRESS).add_argument
    add("--sheet")
    add("--cells", metavar="RANGE", help="such as B3:E40, to be taken as they are")
    add("--kind", dest="kinds", type=_kind, action="append", metavar="COL=KIND", help="number, date or text")
    add("--encoding", help="of a text file that is not UTF-8, such as cp932")
    add("--separator", help="one character, or tab or space")
    add("--decimal", choices=[".", ",", "both"], metavar="MARK", help="a point, a comma, or 'both'")
    add("--day-first", action=argparse.BooleanOptionalAction, help="03/04 is 3 April")
    add("--clock", choices=["h:m", "m:s"])
    add("--header-row", type=int, metavar="LINE", help="the line of names; 0 if there is none")
    add("--last-row", type=int, metavar="LINE")
    add("--keep-codes", action="store_true", help="keep -999 and the like as numbers")
    add("--keep-totals", action=argparse.BooleanOptionalAction, help="fit a Total that does not add up")
    add("--transpose", action=argparse.BooleanOptionalAction, help="the data run along the rows")
    add("--plate", action=argparse.BooleanOptionalAction, help="a grid of 8 x 12 is a plate's wells")


def _number_or_date(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _assignment(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    return name.strip(), float(value)


def _kind(text: str) -> tuple[str, str]:
    from lsviz.typed.options import ColumnKind

    name, _, kind = text.rpartition("=")
    if not name or kind.strip() not in get_args(ColumnKind):
        raise argparse.ArgumentTypeError("give a column's name, then =number, =date or =text")
    return name.strip(), kind.strip()


def _bound(text: str) -> tuple[str, tuple[float | None, float | None]]:
    name, _, ends = text.rpartition("=")
    low, high = (float(end) if end else None for end in ends.split(":"))
    return name.strip(), (low, high)


def is_saved_work(options: argparse.Namespace) -> bool:
    return bool(options.file.suffix.lower() == ".lsviz")


def document_from(options: argparse.Namespace) -> "Document":
    from lsviz.documents import storage
    from lsviz.documents.document import Document
    from lsviz.tables import read
    from lsviz.tables.opening import table_from

    data = contents(options.file)
    if is_saved_work(options):
        document = storage.loads(data)
        if "model" in options or _settings(options):
            raise LsvizError(
                "A .lsviz file holds its own model. Leave out the options, or change it in the app."
            )
        return document
    reading = read(data, reading_choices(options))
    if reading.choices.plate and "x" not in options:
        raise LsvizError(
            f"{options.file.name} is a plate. Mark its wells in the app, save the work as a .lsviz file, "
            "and give that. To read it as a table, add --no-plate."
        )
    table = table_from(options.file.name, reading)
    return Document(table, request(options, table))


def reading_choices(options: argparse.Namespace) -> "ReadOptions":
    from lsviz.typed.options import ReadOptions

    given: dict[str, Any] = vars(options) | {"kinds": dict(getattr(options, "kinds", ()))}
    return ReadOptions(**{name: given[name] for name in ReadOptions.__struct_fields__ if name in given})


def request(options: argparse.Namespace, table: "Table") -> Spec:
    from lsviz.library import make_spec

    return make_spec(table.columns, getattr(options, "model", "") or "line", **_settings(options))


def _settings(options: argparse.Namespace) -> dict[str, Any]:
    from lsviz.library import Settings

    settings = {name: value for name, value in vars(options).items() if name in Settings.__annotations__}
    return settings | {
        name: dict(settings[name]) for name in ("fixed", "start", "bounds") if name in settings
    }
