"""`lsviz`: start the app."""

import argparse
from pathlib import Path
from typing import Any

from lsviz import limits
from lsviz.cli.files import contents


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lsviz", description="Start the app.", epilog="To fit a file without the app, see: lsviz fit --help"
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .lsviz file to open")
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers in")
    parser.add_argument("--allow-host", action="append", metavar="NAME", help="also answer to this name")
    memory: dict[str, Any] = {"type": float, "default": limits.SERVER_BYTES / 2**30, "metavar": "GB"}
    parser.add_argument("--memory", **memory, help="for all visitors' data together; default: %(default)g")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def run(options: argparse.Namespace) -> None:
    from lsviz.ui import links
    from lsviz.ui.server import app as server
    from lsviz.ui.visits.upload import Upload
    from lsviz.ui.visits.visitors import VISITORS

    VISITORS.most_bytes = round(options.memory * 2**30)
    if options.file:
        VISITORS.opening = Upload(options.file.name, contents(options.file))
    if links.lets_others_in(options.host):
        seen = f" Every visitor will see {options.file.name}." if options.file else ""
        print(f"Anyone who can reach this computer ({links.own_address()}) can use lsviz.{seen}", flush=True)
    server.serve(options.host, options.port, not options.no_browser, options.allow_host or ())
