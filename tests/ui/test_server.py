import socket
import tomllib
from argparse import Namespace
from types import SimpleNamespace
from unittest.mock import MagicMock

import psutil
import pytest

from lsviz.cli.app_command import _App
from lsviz.ui import links
from lsviz.ui.server import app as server
from tests.browser.driver import ROOT


def test_both_ways_of_starting_have_the_same_settings():
    assert tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8")) == tomllib.loads(
        server.SETTINGS.read_text("utf-8")
    )


@pytest.mark.parametrize(
    ("page", "listening_on", "shared"),
    [
        ("http://localhost:8501", "127.0.0.1", None),
        ("http://localhost:8501", "0.0.0.0", "http://192.0.2.7:8501"),
        ("http://localhost", "0.0.0.0", "http://192.0.2.7"),
        ("http://localhost:8501/fit", "2001:db8::7", "http://[2001:db8::7]:8501/fit"),
        ("https://school.example/fit", "127.0.0.1", "https://school.example/fit"),
    ],
)
def test_links_use_an_address_that_others_can_reach(monkeypatch, page, listening_on, shared):
    monkeypatch.setattr(links, "own_addresses", lambda: {"192.0.2.7": "Wi-Fi", "10.8.0.2": "VPN"})
    assert links.shared_address(page, listening_on) == shared


@pytest.fixture
def probe(monkeypatch):
    """A laptop's adapters, and in place of every socket a mock."""
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "Ethernet 2": "192.168.56.1",  # VirtualBox's, as Windows names it.
        "Bluetooth": "169.254.3.4",
        "Unplugged": "10.0.0.9",
        "Wi-Fi": "192.0.2.7",
    }
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in adapters.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    states = {name: SimpleNamespace(isup=name != "Unplugged") for name in adapters}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "socket", make := MagicMock())
    yield make.return_value.__enter__.return_value
    make.assert_called_once_with(socket.AF_INET, socket.SOCK_DGRAM)  # A stream's `connect` would send.


def test_every_address_is_printed_in_full_and_the_default_routes_first(probe, capsys):
    probe.getsockname.return_value = ("192.0.2.7", 50000)
    _App(Namespace(host="0.0.0.0", no_browser=True), ("marks.csv", b""))._started("http://localhost:8502/fit")
    text = capsys.readouterr().out
    assert [line.strip() for line in text.splitlines() if line.startswith(" ")] == [
        "http://192.0.2.7:8502/fit  (Wi-Fi)",
        "http://192.168.56.1:8502/fit  (Ethernet 2)",
        "http://172.17.0.1:8502/fit  (docker0)",
    ]
    assert "Every visitor will see marks.csv" in text
    assert [call[0] for call in probe.method_calls] == ["connect", "getsockname"]


def test_with_no_default_route_virtual_adapters_come_last(probe):
    probe.connect.side_effect = OSError("Network is unreachable")
    assert list(links.own_addresses().values()) == ["Ethernet 2", "Wi-Fi", "docker0"]
