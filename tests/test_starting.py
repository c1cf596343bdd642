"""Starting and stopping the app. Each test has a usual port of its own, and a browser that only reports."""

import configparser
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from websockets.sync.client import connect

from lsviz.cli import app_command, main, ports
from lsviz.errors import LsvizError
from lsviz.ui.visits import handed_files
from lsviz.ui.visits.upload import Upload
from tests.browser.driver import ROOT, free_port

COMMAND = """
import sys, webbrowser
from lsviz.cli import app_command, main, ports

ports.USUAL = int(sys.argv.pop(1))
webbrowser.open = lambda url: print(f"browse {url}", flush=True)
main()
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell or signals")


@pytest.fixture
def start():
    """Runs `lsviz`, as from a terminal of its own."""
    started = []

    def launch(*words):
        command = [sys.executable, "-c", COMMAND, str(launch.port), *map(str, words)]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8-sig"}
        started.append(psutil.Popen(command, cwd=ROOT, start_new_session=True, **output))
        return started[-1]

    launch.port = free_port()
    yield launch
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.stdout.close()
        process.wait()


def until_browsing(process):
    text = ""
    while "browse " not in text:
        line = process.stdout.readline()
        assert line, text
        text += line
    return text


def ended(process):
    """Its output ends only when its workers have ended too."""
    return process.communicate(timeout=60)[0]


def test_later_starts_reuse_the_first_ones_address(start, tmp_path):
    url = f"http://localhost:{start.port}"
    twins = [start(), start()]
    (second,), (first,) = wait_for_one(twins)
    assert ended(second) == f"lsviz is already running at {url}\n"
    assert until_browsing(first).splitlines() == [
        f"lsviz is running at {url}",
        "Leave this window open. To stop lsviz, press Ctrl+C or close the window.",
        f"browse {url}",
    ]
    assert urllib.request.urlopen(f"http://127.0.0.1:{start.port}").status == 200

    (tmp_path / "run.csv").write_text("t,d\n1,3\n2,5\n")
    assert f"browse {url}/#lsviz=file." in ended(start(tmp_path / "run.csv"))
    assert "could not be opened" in ended(start(tmp_path / "absent.csv"))
    assert "browse " not in ended(start("--no-browser", "--host", "127.0.0.1", "--port", start.port))
    refused = start("--host", "localhost", "--memory", "1")
    assert "a different --host and --memory" in ended(refused) and refused.returncode == 1
    assert ended(start()).endswith(f"browse {url}\n")

    assert ended(start("stop")) == "lsviz has stopped.\n"
    assert ended(first) == ""
    assert "not running" in ended(start("stop"))


def wait_for_one(processes):
    for _ in range(600):
        if gone := [each for each in processes if each.poll() is not None]:
            return gone, [each for each in processes if each not in gone]
        time.sleep(0.1)
    raise TimeoutError


def test_another_program_on_the_port_is_mentioned_and_a_killed_app_leaves_no_obstacle(start):
    with socket.create_server(("127.0.0.1", start.port)):
        assert f"Port {start.port} is in use" in ended(start("--port", start.port))
        text = until_browsing(moved := start())
    url = text.split("browse ")[1].strip()
    assert f"Another program has port {start.port}" in text and not url.endswith(f":{start.port}")
    assert f"already running at {url}\n" in ended(start())
    moved.kill()
    assert f"browse http://localhost:{start.port}\n" in until_browsing(start())


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="there is no IPv6")
def test_a_port_is_avoided_if_localhost_could_reach_another_program(monkeypatch):
    try:
        rival = socket.create_server(("::1", 0), family=socket.AF_INET6)
    except OSError:
        pytest.skip("there is no IPv6 loopback")
    with rival:
        monkeypatch.setattr(ports, "USUAL", rival.getsockname()[1])
        assert ports.choose("127.0.0.1", None) > ports.USUAL


@posix
@pytest.mark.parametrize("moment", ["loading", "busy"])
def test_ctrl_c_ends_everything_quietly(start, moment):
    process = start()
    if moment == "loading":
        while not process.net_connections("unix"):
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
    else:
        until_browsing(process)
        with (
            connect(f"ws://127.0.0.1:{start.port}/lsviz/line", proxy=None) as tab,
            socket.create_connection(("127.0.0.1", start.port)) as upload,  # uvicorn would wait for its end.
        ):
            tab.send('{"type": "hello", "tokens": []}')
            headers = (
                f"Host: localhost\r\nx-lsviz-token: {json.loads(tab.recv())['token']}\r\nContent-Length: 9"
            )
            upload.sendall(f"POST /lsviz/file HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            while len(workers := process.children()) < 4:  # One of them is multiprocessing's own.
                time.sleep(0.01)
            for _ in range(50):
                for worker in workers:
                    worker.send_signal(signal.SIGINT)
                time.sleep(0.02)
            os.killpg(process.pid, signal.SIGINT)
            process.wait(30)
    assert (ended(process), process.returncode) == ("", 0)


def test_a_handed_file_opens_once_and_only_by_its_own_link():
    fragment = handed_files.hold(upload := Upload("run.csv", b"1,2"))
    with pytest.raises(LsvizError):
        handed_files.take(f"{handed_files.PREFIX}run.csv")
    assert handed_files.take(fragment) is upload
    with pytest.raises(LsvizError, match="only once"):
        handed_files.take(fragment)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would write to the real desktop")
def test_the_icon_runs_this_python_from_any_folder(tmp_path, monkeypatch):
    (tmp_path / "Zoë's 100% tools").symlink_to(sys.prefix)
    python = tmp_path / "Zoë's 100% tools" / Path(sys.executable).relative_to(sys.prefix)
    (tmp_path / "argparse.py").write_text("raise SystemExit('the home folder was imported')")
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("SUDO_USER", raising=False)
    main(["shortcut"])
    entry = configparser.ConfigParser()  # It reads %% as a desktop does.
    entry.read(tmp_path / "Desktop" / "lsviz.desktop", encoding="utf-8")
    icon = entry["Desktop Entry"]
    assert icon["Terminal"] == "true" and icon["Icon"].endswith("lsviz.png")
    usage = subprocess.check_output([*shlex.split(icon["Exec"]), "--help"], cwd=icon["Path"], text=True)
    assert "Start the app" in usage


@posix
def test_the_run_script_installs_uv_once_where_there_is_no_pip(tmp_path):
    project, tools = tmp_path / "my lsviz", tmp_path / "tools"
    project.mkdir()
    tools.mkdir()
    (project / "run").write_bytes((ROOT / "run").read_bytes())
    installer = 'd=$UV_UNMANAGED_INSTALL; mkdir -p "$d"; cp "$TOOLS/fake" "$d/uv"; echo installed'
    for name, code in {
        "python3": "exit 1",
        "curl": f"echo '{installer}'",
        "fake": 'printf "%s|" "$@"',
    }.items():
        (tools / name).write_text(f"#!/bin/sh\n{code}\n")
        (tools / name).chmod(0o755)
    settings = {"env": {"PATH": f"{tools}:{os.defpath}", "TOOLS": str(tools)}, "text": True}
    runs = [subprocess.check_output(["sh", project / "run", "lsviz", "a b"], **settings) for _ in range(2)]
    call = f"run|--project|{project}|lsviz|a b|"
    assert runs == [f"installed\n{call}", call]


@pytest.mark.parametrize("size", ["0", "nan", "-1"])
def test_memory_must_be_a_size(size, capsys):
    with pytest.raises(SystemExit):
        app_command.parser().parse_args([f"--memory={size}"])
    assert "a number above 0" in capsys.readouterr().err
