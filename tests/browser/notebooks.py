"""Starts JupyterLab or marimo on one notebook, with nothing that would reach the network."""

import json

import nbformat
import psutil

from tests.browser.driver import ROOT, Server, wait_for

READY = '[data-lsviz="ready"] .lsviz-board[aria-busy="false"]'


class _Host(Server):
    def __init__(self, folder, command, health, env):
        homes = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"], str(folder))
        super().__init__(command=command.split(), cwd=folder, env=homes | env | {"PYTHONPATH": str(ROOT)})
        self.health = self.url + health

    def __enter__(self):
        self.process = psutil.Popen(self.command, **self.settings)
        wait_for(self.health, self.process)
        return self


class JupyterLab(_Host):
    def __init__(self, folder, cells):
        self.file = folder / "fits.ipynb"
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.file)
        settings = folder / "settings" / "@jupyterlab" / "apputils-extension"
        settings.mkdir(parents=True, exist_ok=True)
        quiet = {"fetchNews": "false", "checkForUpdates": False}
        (settings / "notification.jupyterlab-settings").write_text(json.dumps(quiet))
        command = """-m jupyterlab --no-browser --allow-root --ip=127.0.0.1 --port={port} --log-level=ERROR
            --IdentityProvider.token= --expose-app-in-browser --LabApp.extension_manager=readonly
            --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.news_url=None
            --LanguageServerManager.autodetect=False"""
        super().__init__(folder, command, "/api", {"JUPYTERLAB_SETTINGS_DIR": str(folder / "settings")})

    def open(self, page):
        page.goto(f"{self.url}/lab/tree/{self.file.name}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("jupyterapp.shell.collapseLeft()")
        self.do(page, "notebook:run-all-cells")

    @staticmethod
    def do(page, command, **arguments):
        page.evaluate(
            "async ([name, more]) => void await jupyterapp.commands.execute(name, more)", [command, arguments]
        )

    @staticmethod
    def value(page, code):
        return page.evaluate(
            """async code => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const reply = await kernel.requestExecute({ code: "", user_expressions: { code } }).done;
                return reply.content.user_expressions.code.data["text/plain"];
            }""",
            code,
        )


class Marimo(_Host):
    def __init__(self, folder, cells):
        bodies = ("".join(f"    {line}\n" for line in cell.splitlines()) for cell in cells)
        source = "".join(f"\n@app.cell\ndef _():\n{body}    return\n" for body in bodies)
        (folder / "fits.py").write_text(f"import marimo\napp = marimo.App()\n{source}")
        (folder / ".marimo.toml").write_text(
            "[runtime]\nauto_instantiate = true\n[display]\ntheme = 'system'\n"
        )
        command = (
            "-m marimo edit fits.py --headless --no-token --skip-update-check --host 127.0.0.1 --port {port}"
        )
        super().__init__(folder, command, "/health", {"MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"})

    def open(self, page):
        page.goto(self.url)


def place_of(player, row):
    """Where a point is in the window, once it has been scrolled to. Rows count from 1."""
    chart = player.locator('[data-chart="main"] .lsviz-plotly')
    chart.evaluate("div => div.scrollIntoView({block: 'center', behavior: 'instant'})")
    chart.hover(position={"x": 1, "y": 1}, force=True)
    return chart.evaluate(
        """(div, row) => {
            const box = div.getBoundingClientRect(), { xaxis, yaxis } = div._fullLayout;
            const points = div.data.find(trace => trace.uid === "points"), i = points.customdata.indexOf(row);
            const x = xaxis._offset + xaxis.d2p(points.x[i]), y = yaxis._offset + yaxis.d2p(points.y[i]);
            return [box.left + x, box.top + y];
        }""",
        row,
    )
