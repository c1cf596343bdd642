"""Runs Python in a page's own packed runtime, with no browser: Deno plays the part of its worker."""

import json
import re

from lsviz.live import runtime
from lsviz.player import assets

_AS_A_WORKER = """
const { parts, code } = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
const [write, exit] = [Deno.writeTextFileSync.bind(null, Deno.args[0]), Deno.exit];
const disguise = { process: undefined, Deno: undefined, WorkerGlobalScope: Object };
for (const [name, value] of Object.entries(disguise)) Object.defineProperty(globalThis, name, { value });
const python = await %s.startPython(parts);
write(python.runPython(code));
exit();
"""


def parts_of(page):
    return dict(re.findall(r'<script type="text/plain" id="lsviz-(\w+)">([^<]*)', page.decode()))


def run(page, code, folder):
    """The value of the code's last line, which must be JSON."""
    (letter := folder / "letter.json").write_text(json.dumps({"parts": parts_of(page), "code": code}))
    (script := folder / "worker.js").write_text(_AS_A_WORKER % assets.script("live/python.js"))
    allowed = [f"--allow-{what}={letter}" for what in ("read", "write")]
    outcome = runtime.deno(runtime.fetch(), "run", "--location=http://localhost/", *allowed, script, letter)
    assert not outcome.returncode, outcome.stderr[-3000:]
    return json.loads(letter.read_text(encoding="utf-8"))
