"""The top of a page: all that is shown at once, and the work. A page makes it too, when it is saved again."""

import base64
import hashlib
import re
import secrets
from typing import Any

from markupsafe import Markup

from lsviz import limits
from lsviz.charts.html import findings
from lsviz.charts.html.markup import join, tag
from lsviz.classroom.homework import Homework
from lsviz.documents.asking.results import Results
from lsviz.errors import LsvizError
from lsviz.live import handing_in
from lsviz.live.still import still
from lsviz.live.work import Work
from lsviz.player import assets
from lsviz.player.player import Player
from lsviz.session import wire
from lsviz.wording import listed

# Blobs and data addresses are the page's own bytes. Pyodide and plotly.js's WebGL both compile code.
_POLICY = (
    "default-src 'none'; script-src {hashes} blob: 'unsafe-eval' 'wasm-unsafe-eval'; worker-src blob:; "
    "style-src 'unsafe-inline'; img-src blob: data:; base-uri 'none'; form-action 'none'"
)
_TOP = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="lsviz">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{styles}</style>
<script>{guard}</script>
</head>
<body>
{still}
{opening}
<script>{script}</script>
{work}
{relay}
""")


def _check_size(cells: int) -> None:
    if cells > limits.PAGE_CELLS:
        raise LsvizError(
            f"A live page holds up to {limits.PAGE_CELLS:,} cells, and this work has {cells:,}. "
            "Send fewer rows or columns, or send the report or the .lsviz file."
        )


def top(player: Player) -> str:
    homework = player if isinstance(player, Homework) else None
    document = homework.set_work if homework else player.document
    _check_size(document.cell_count())
    view, stage = player.view(), player.stage
    assert stage
    notes, spec = findings.notes(stage), stage.study.spec
    title = (
        "lsviz" if player.starter else document.view.title or f"{spec.y} against {listed(spec.x) or 'row'}"
    )
    signed = homework if homework and homework.name else None
    work = Work(document, player.locks, player.starter, signed.results if signed else Results()).packed()
    opening = {
        "view": _without_charts(view, notes),
        "starter": player.starter,
        "homework": bool(homework),
        "digest": hashlib.sha256(work.encode()).hexdigest()[:32],
        "secret": secrets.token_hex(32),
    }
    guard, relay = (_inline(assets.web_file(f"live/{name}.js")) for name in ("guard", "relay"))
    script = _inline(f"{assets.script('live/page.js')}.open();")
    return _TOP.format(
        policy=_POLICY.format(hashes=" ".join(map(_hash, (guard, relay, script)))),
        title=title,
        styles=Markup(assets.styles() + assets.web_file("live/live.css")),
        guard=guard,
        still=join([signed and handing_in.sheet(signed), still(stage, view, notes)]),
        opening=block("opening", wire.encode(opening).replace("<", r"\u003c")),
        script=script,
        work=block("work", work),
        relay=block("relay", relay),
    )


def _without_charts(view: dict[str, Any], notes: str) -> dict[str, Any]:
    """Pictures stand in for them, and they are most of its length."""

    def hollow(plot: dict[str, Any]) -> dict[str, Any]:
        panels = [
            {"points": panel["points"] and {}} | {axis: {"column": panel[axis]["column"]} for axis in "xy"}
            for panel in plot["panels"]
        ]
        return plot | {"figure": "", "panels": panels}

    frame = view["frame"] | {"marks": {}, "regions": view["frame"]["regions"] | {"notes": notes}}
    return view | {"plots": [hollow(plot) for plot in view["plots"]], "frame": frame}


def block(name: str, text: str) -> Markup:
    """Text that the browser keeps for the page's script, and neither runs nor shows. It must hold no tags."""
    return tag("script", Markup(text), type="text/plain", id=f"lsviz-{name}")


def _inline(script: str) -> Markup:
    return Markup(re.sub(r"<(?=/script|!--)", r"\\x3c", script, flags=re.IGNORECASE))


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
