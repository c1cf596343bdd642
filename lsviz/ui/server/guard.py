"""Turns away other sites' pages, before Streamlit or a route of lsviz's sees them.

A site can point its own name at this computer, and so share the app's origin: hence the check on `Host`.
Streamlit's `server.allowedHosts` will not do, as it covers few routes and cannot allow every IP address.
And when a socket's `Origin` is not its `Host`, Streamlit asks an outside service for this computer's address.
"""

import ipaddress
import os
import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from lsviz.ui.links import is_local, lets_others_in

IS_SHARED = "lsviz.is_shared"  # In a request's scope: whether people at other computers can reach the app.
_HOST = re.compile(r"(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?", re.ASCII)


def _is_passed_on(headers: Headers) -> bool:
    host = re.sub(r":\d+$", "", headers["host"].lower()).strip("[].")
    return not is_local(host) or any(name in headers for name in ("forwarded", "x-forwarded-for", "via"))


def _allowed_names(names: Sequence[str]) -> list[str]:
    given = os.environ.get("LSVIZ_ALLOW_HOSTS", "").replace(",", " ").split()
    return [*names, *given, *st.get_option("server.allowedHosts")]


class Guard:
    def __init__(self, app: ASGIApp, names: Sequence[str] = ()) -> None:
        address = st.get_option("server.address") or "0.0.0.0"
        given = [*_allowed_names(names), "localhost", address]
        if lets_others_in(address):
            own = socket.gethostname()  # Not `getfqdn`, which asks the network.
            short = own.partition(".")[0]
            given += [own, short, f"{short}.local"]
        self._app = app
        self._is_shared = bool(
            lets_others_in(address) or _allowed_names(names) or st.get_option("server.baseUrlPath")
        )
        # A name may come as it was copied from the address bar.
        self._names = [re.sub(r"^\w+://|\.?([:/].*)?$", "", name.lower()) for name in given]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan":
            if refusal := self._refusal(headers := Headers(scope=scope)):
                app = PlainTextResponse(refusal, 403) if scope["type"] == "http" else WebSocketClose()
            else:  # A proxy's visitor can forge headers, so one sign of a proxy counts for good.
                self._is_shared |= _is_passed_on(headers)
            scope[IS_SHARED] = self._is_shared
        await app(scope, receive, send)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not (match := _HOST.fullmatch(host.lower())):
            return "This request names no valid host. A proxy in front of lsviz must pass the Host header.\n"
        if not self._allows(name := match[1].removesuffix(".")):
            return (
                f"lsviz does not answer to the name {name}, so that other sites cannot read your data.\n"
                f"If that name is yours, start lsviz with --allow-host {name}, "
                f"or set LSVIZ_ALLOW_HOSTS={name} for streamlit run.\n"
            )
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return (
                "This request came from another site's page. Open lsviz at its own address.\n"
                "A proxy in front of lsviz must pass the Host header unchanged, with its port.\n"
            )
        return None

    def _allows(self, name: str) -> bool:
        with suppress(ValueError):
            ipaddress.ip_address(name.strip("[]"))
            return True  # Unlike a name, an address cannot be pointed elsewhere.
        return any(fnmatchcase(name, allowed) for allowed in self._names)
