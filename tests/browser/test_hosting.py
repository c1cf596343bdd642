"""The other ways to serve the app."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.browser.driver import ROOT, Server, free_port, wait_for
from tests.classroom.scripted import apart, classes_run_side_by_side


def assert_live(app):
    """The socket, the scripts and the route for keeping work all answer."""
    before = app.coefficients()
    app.drag(app.pixel(24, 120), app.pixel(10, 100), release=False)
    app.until(lambda: app.coefficients() != before)
    app.page.mouse.up()
    edited = app.settle().coefficients()
    assert app.reload().coefficients() == edited


def test_streamlit_run_gives_the_same_app_on_loopback(visit):
    command = ["-m", "streamlit", "run", "app.py", "--server.port={port}"]
    with Server(command=command, cwd=ROOT) as server:
        listening = {entry.laddr.ip for entry in server.process.net_connections() if entry.status == "LISTEN"}
        assert listening == {"127.0.0.1"}
        app = visit(server.url)
        assert_live(app)
        assert app.click("Curve").score("R²") > 0.3  # A worker process starts from here too.


def test_a_file_named_while_the_app_runs_opens_in_one_tab(visit, server, tmp_path):
    (tmp_path / "run.csv").write_text("t,d\n1,3\n2,5\n3,7\n")
    command = [
        sys.executable,
        "-m",
        "lsviz",
        tmp_path / "run.csv",
        "--no-browser",
        "--port",
        str(server.port),
    ]
    link = subprocess.check_output(command, cwd=ROOT, encoding="utf-8").split()[-1]
    app = visit(link)
    app.until(lambda: app.coefficients() == {"intercept": 1, "slope": 2})
    assert "#" not in app.page.url
    app.page.goto(link)
    app.page.get_by_text("opens its file only once").wait_for()


@pytest.mark.parametrize("name", ["127.0.0.1", "fit.localhost"])  # Chromium itself resolves the second.
def test_behind_nginx_as_the_manual_says(visit, tmp_path, name):
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    location = (
        (ROOT / "docs/reference/hosting.md").read_text(encoding="utf-8").split("```nginx")[1].split("```")[0]
    )
    flags = [] if name == "127.0.0.1" else ["--allow-host", name]
    with Server(*flags, env={"STREAMLIT_SERVER_BASE_URL_PATH": "fit"}, path="/fit") as server:
        port = free_port()
        folders = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
            f"http {{ access_log off; {folders}"
            f"server {{ listen 127.0.0.1:{port}; {location.replace('8501', str(server.port))} }} }}"
        )
        with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                wait_for(f"http://127.0.0.1:{port}/fit/", proxy)
                apart(classes_run_side_by_side(f"http://127.0.0.1:{port}/fit"))
                app = visit(f"http://{name}:{port}/fit/")
                assert_live(app)
                assert app.upload("run.csv", "t,d\n1,3\n2,5\n3,7\n").coefficients()["slope"] == 2
            finally:
                proxy.terminate()
