"""`lsviz page`: write a live page, or the starter page."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lsviz.cli import fit_options
from lsviz.cli.files import check_apart
from lsviz.cli.progress import progress_bar
from lsviz.errors import LsvizError

if TYPE_CHECKING:
    from lsviz.documents.parcel import Parcel


def parser() -> argparse.ArgumentParser:
    about = "Write one HTML file in which the fit is live, with no Python and no network."
    parser = argparse.ArgumentParser("lsviz page", description=about, allow_abbrev=False)
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="a table or a .lsviz file; with none, the starter page is written")
    add("--out", type=Path, required=True, metavar="PATH", help="such as talk.html")
    add("--all-data", action="store_true", help="also send the columns and rows that no chart uses")
    add("--lock-data", action="store_true", help="no point can be moved, added, typed or left out")
    add("--lock-reveal", action="store_true", help="a hidden fit stays hidden, until a scene shows it")
    add("--homework", action="store_true", help="students answer its questions, and save a page to hand in")
    fit_options.add_to(parser)
    return parser


def run(options: argparse.Namespace) -> None:
    from lsviz.documents.parcel import COURTESY
    from lsviz.live.page import make
    from lsviz.player.locks import Locks

    out, locks = options.out, Locks(options.lock_data, options.lock_reveal, options.homework)
    if not options.file and options != parser().parse_args([f"--out={out}"]):
        raise LsvizError("Those options need a FILE. For the starter page, give only --out.")
    sent = _parcel(options) if options.file else None
    if out.suffix.lower() not in (".html", ".htm"):
        raise LsvizError(f"To open in a browser, {out.name or out} must end in .html.")
    if not out.parent.is_dir():
        raise LsvizError(f"There is no folder {out.parent}. Make it first.")
    with progress_bar() as progress:
        page = make(sent.document if sent else None, locks, progress)
    try:
        out.write_bytes(page)
    except OSError as error:
        raise LsvizError(f"{out} could not be written: {error.strerror}.") from None
    print(f"Wrote {out} ({len(page) / 1e6:.1f} MB){'.' if sent else ': the starter page.'}")
    if sent:
        print(*_listing(sent), *[COURTESY] * (locks != Locks()), sep="\n")


def _parcel(options: argparse.Namespace) -> "Parcel":
    from lsviz.documents.parcel import parcel
    from lsviz.documents.study import study

    document = fit_options.document_from(options)
    check_apart(options.out, options.file)
    if not fit_options.is_saved_work(options):
        if problem := study(document, lenient=False).problem:
            raise problem
        if about := document.table.about:
            print(f"{options.file.name}: {about}")
    sent = parcel(document, options.all_data)
    if options.lock_reveal and not sent.hides_a_fit:
        raise LsvizError(
            "No fit is hidden, so there is no reveal to lock. Hide it in the app, and save again."
        )
    if options.homework and not sent.asks:
        raise LsvizError("This work asks no question. Set one in the app, under Teach, and save again.")
    return sent


def _listing(sent: "Parcel") -> Iterator[str]:
    for entry in sent.entries:
        yield entry.title
        yield f"  Goes in:    {', '.join(entry.going)}"
        if entry.staying:
            yield f"  Stays here: {', '.join(entry.staying)}"
    yield from sent.remarks
