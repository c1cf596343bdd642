"""`lsviz`: start the app, or open the one that is running."""

import argparse
import re
import threading
import webbrowser
from concurrent.futures import Future
from pathlib import Path

from lsviz import limits
from lsviz.cli import ports
from lsviz.cli.files import contents
from lsviz.cli.instance import Instance, Open, Reply
from lsviz.errors import LsvizError
from lsviz.ui import links
from lsviz.ui.server import ending

_DEFAULTS = {"host": "127.0.0.1", "allow_host": [], "memory": limits.SERVER_BYTES / 2**30}
_OTHERS = """other commands, each with its own --help:
  lsviz fit FILE        fit a file without the app
  lsviz page [FILE]     write a live page, which needs only a browser
  lsviz shortcut        put an icon on the desktop
  lsviz stop            stop the app"""


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lsviz",
        description="Start the app, or open the one that is running.",
        epilog=_OTHERS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="a table or a .lsviz file to open")
    add("--port", type=ports.number, help=f"default: {ports.USUAL}, or the next free one")
    add("--host", help="0.0.0.0 lets other computers in")
    add("--allow-host", action="append", metavar="NAME", help="also answer to this name")
    add("--memory", type=_size, metavar="GB", help=f"for visitors' data; default: {_DEFAULTS['memory']:g}")
    add("--no-browser", action="store_true", help="do not open a browser")
    return parser


def _size(text: str) -> float:
    if not re.fullmatch(r"\d{0,6}\.?\d{1,9}", text) or not float(text):
        raise argparse.ArgumentTypeError("give a number above 0, such as 4 or 0.5")
    return float(text)


def run(options: argparse.Namespace) -> None:
    asked = {name: value for name, value in vars(options).items() if name in _DEFAULTS and value}
    # A name that is not valid Unicode could not be sent, to the running app or to a browser.
    file = options.file and (options.file.name.encode(errors="replace").decode(), contents(options.file))
    instance = Instance(options.port or ports.USUAL)
    reply = instance.ask_or_claim(Open(asked, file))
    if reply is None:
        _App(argparse.Namespace(**vars(options) | _DEFAULTS | asked), file).serve(instance)
    elif reply.refused:
        raise LsvizError(reply.text)
    else:
        print(reply.text, flush=True)
        if reply.browse and not options.no_browser:
            webbrowser.open(reply.browse)


class _App:
    def __init__(self, options: argparse.Namespace, file: tuple[str, bytes] | None) -> None:
        self._options, self._file = options, file
        self._url: Future[str] = Future()

    def serve(self, instance: Instance) -> None:
        ending.end_on_signals()
        instance.listen(self._answer, ending.end)

        from lsviz.ui.server import app as server
        from lsviz.ui.visits.upload import Upload
        from lsviz.ui.visits.visitors import VISITORS

        options = self._options
        VISITORS.most_bytes = round(options.memory * 2**30)
        VISITORS.opening = Upload(*self._file) if self._file else None
        port = ports.choose(options.host, options.port)
        if port != (options.port or ports.USUAL):
            print(
                f"Another program has port {ports.USUAL}, so lsviz takes {port}. The browser keeps work by "
                "address:\nto see your earlier work, close that program and start lsviz again.\n"
            )
        server.serve(options.host, port, options.allow_host, self._started)

    def _started(self, url: str) -> None:
        print(f"lsviz is running at {url}{self._audience(url)}")
        print("Leave this window open. To stop lsviz, press Ctrl+C or close the window.", flush=True)
        if not self._options.no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # It may not return.
        self._url.set_result(url)

    def _answer(self, request: Open) -> Reply:
        options = self._options
        has_tab = not (self._url.done() or options.no_browser)  # An impatient second click needs no other.
        url = self._url.result()
        if others := [name for name, value in request.settings.items() if value != getattr(options, name)]:
            flags = " and ".join(f"--{name.replace('_', '-')}" for name in others)
            stop = f"lsviz stop --port {options.port}" if options.port else "lsviz stop"
            return Reply(
                f"The app is already running at {url} with a different {flags}. Stop it first, with Ctrl+C "
                f"in its window or with `{stop}`. The browser keeps your work.",
                refused=True,
            )
        text = f"lsviz is already running at {url}{self._audience(url)}"
        if request.file:
            from lsviz.ui.visits import handed_files
            from lsviz.ui.visits.upload import Upload

            link = f"{url}/#{handed_files.hold(Upload(*request.file))}"
            return Reply(f"{text}\n{request.file[0]} opens, once, at {link}", link)
        return Reply(text, "" if has_tab else url)

    def _audience(self, url: str) -> str:
        if not links.lets_others_in(self._options.host):
            return ""
        lines = ["", "Anyone who can reach this computer can use it."]
        if self._file:
            lines.append(f"Every visitor will see {self._file[0]}.")
        if self._options.host in links.EVERY_ADDRESS:
            found = [
                f"  {links.on_host(url, host)}  ({name})" for host, name in links.own_addresses().items()
            ]
            advice = "Give out the first address, or if it fails, the next:" if found[1:] else "Give out:"
            lines += [advice, *found] if found else ["This computer is not on a network yet."]
        return "\n".join(lines)
