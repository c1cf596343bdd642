"""The addresses at which this server can be opened, here and by other people."""

import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

EVERY_ADDRESS = ("0.0.0.0", "::")
_NOWHERE = ("203.0.113.1", 9)  # Reserved for examples, so only the default route leads there.
# The adapters of containers, virtual machines and VPNs, which seldom reach anyone in the room.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "vir", "vm", "vbox", "utun", "tun", "tap", "wg", "tailscale")


def shared_address(page: str, listening_on: str) -> str | None:
    """`page` as the rest of the room would type it, or None if only this computer can reach it."""
    if not is_local(urlsplit(page).hostname or ""):
        return page
    if not lets_others_in(listening_on):
        return None
    host = next(iter(own_addresses()), None) if listening_on in EVERY_ADDRESS else listening_on
    return host and on_host(page, browser_host(host))


def on_host(page: str, host: str) -> str:
    url = urlsplit(page)
    return url._replace(netloc=f"{host}:{url.port}" if url.port else host).geturl()


def browser_host(listening_on: str) -> str:
    """A browser keeps work by address, so the usual ways of listening all go by one name."""
    if listening_on in (*EVERY_ADDRESS, "127.0.0.1"):
        return "localhost"
    return f"[{listening_on}]" if ":" in listening_on else listening_on


def lets_others_in(listening_on: str) -> bool:
    return listening_on in EVERY_ADDRESS or not is_local(listening_on)


def is_local(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def own_addresses() -> dict[str, str]:
    """This computer's addresses with their adapters' names, the likeliest to reach the room first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = {
        entry.address: name
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not is_local(entry.address) and not ipaddress.ip_address(entry.address).is_link_local
    }
    usual = _default_routes_address()
    return dict(
        sorted(found.items(), key=lambda each: (each[0] != usual, each[1].lower().startswith(_VIRTUAL)))
    )


def _default_routes_address() -> str | None:
    """Connecting a UDP socket only consults the routing table: no packet is sent."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_NOWHERE)
        return str(probe.getsockname()[0])
    return None
