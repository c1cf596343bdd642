"""Which port the app listens on. A browser keeps work by address, so it should be the same one every time."""

import argparse
import errno
import os
import socket

from lsviz.errors import LsvizError

USUAL = 8501
_TRIED = 100
# Windows and macOS let two programs share a port on two of these, and `localhost` may then reach the other.
_RIVALS = ("127.0.0.1", "0.0.0.0", "::1", "::")


def number(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(text)


def choose(host: str, asked: int | None) -> int:
    try:
        if asked is None:
            for port in range(USUAL, USUAL + _TRIED):
                if not _is_taken(host, port) and not any(_has_rival(each, port) for each in _RIVALS):
                    return port
        elif not _is_taken(host, asked):
            return asked
    except (OSError, UnicodeError):
        raise LsvizError(
            f"{host} is not an address of this computer. To let others in, give --host 0.0.0.0"
        ) from None
    raise LsvizError(f"Port {asked or USUAL} is in use or reserved. Give another with --port.")


def _has_rival(host: str, port: int) -> bool:
    try:
        return _is_taken(host, port)
    except OSError:  # There is no IPv6 here.
        return False


def _is_taken(host: str, port: int) -> bool:
    """It never listens, so no firewall asks a question."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        # Or the last run's closed connections hold the port. On Windows the option would hide a rival.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        try:
            probe.bind((host, port))
        except OSError as error:
            if error.errno in (errno.EADDRINUSE, errno.EACCES):
                return True
            raise
    return False
