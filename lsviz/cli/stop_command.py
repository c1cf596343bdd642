"""`lsviz stop`: end the app from any terminal."""

import argparse

from lsviz.cli import ports
from lsviz.cli.instance import Instance, Stop


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lsviz stop", description="Stop the app. The browser keeps your work.")
    parser.add_argument("--port", type=ports.number, default=ports.USUAL, help="if it was started with one")
    return parser


def run(options: argparse.Namespace) -> None:
    reply = Instance(options.port).ask_or_claim(Stop())
    print(reply.text if reply else "lsviz is not running. If it was started with --port, give that here too.")
