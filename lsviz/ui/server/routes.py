"""Files in and out. No route changes the work, and each serves only the holder of a visitor's token."""

import asyncio
import io
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import wraps

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from lsviz import limits
from lsviz.cells.grid import too_large
from lsviz.charts.plotly.picture import picture
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.runs.summarising import summary_of
from lsviz.documents.sharing import shareable
from lsviz.errors import LsvizError
from lsviz.export import class_results
from lsviz.export.files import FORMATS
from lsviz.export.spreadsheets import as_csv
from lsviz.player.locks import Locks
from lsviz.session import wire
from lsviz.ui.visits import live_pages, workers
from lsviz.ui.visits.upload import Upload
from lsviz.ui.visits.visitor import LOST_FILE
from lsviz.ui.visits.visitors import VISITORS, Visit
from lsviz.uses import runs

_BYTES_FOR_A_BYTE = 6  # Of a file: itself, its table, and the fit.
_few_exports = asyncio.Semaphore(2)  # The largest workbook takes nearly a gigabyte to make.
_one_pdf = asyncio.Lock()  # So that searches keep the other workers.
_PDF_SECONDS = 90  # With its wait. The largest real picture takes about 15.
_PRIVATE = {"Cache-Control": "no-store"}


def _route(
    answer: Callable[[Request, Visit], Awaitable[bytes | str]],
) -> Callable[[Request], Awaitable[Response]]:
    @wraps(answer)
    async def endpoint(request: Request) -> Response:
        visit = VISITORS.get(request.headers.get("x-lsviz-token", ""))
        if visit is None:
            return PlainTextResponse("The server has only just come back. Try again.", 403)
        try:
            return Response(await answer(request, visit), 200, _PRIVATE, "application/octet-stream")
        except LsvizError as error:
            return PlainTextResponse(str(error), 422)

    return endpoint


@_route
async def room(request: Request, visit: Visit) -> str:
    """Asked before a file is sent, since a browser shows no answer that comes in the middle."""
    _check_file(visit, _count(request.query_params.get("size")))
    return ""


@_route
async def file(request: Request, visit: Visit) -> str:
    """Holds the file until a command opens it."""
    size, data = _count(request.headers.get("content-length")), io.BytesIO()
    _check_file(visit, size)
    visit.arriving += _BYTES_FOR_A_BYTE * size
    try:
        async for piece in request.stream():
            data.write(piece)
            if data.tell() > limits.FILE_BYTES:  # A proxy has not said how much is to come.
                _check_file(visit, data.tell())
    except ClientDisconnect:
        raise LsvizError(LOST_FILE) from None
    finally:
        visit.arriving -= _BYTES_FOR_A_BYTE * size
    visit.visitor.arrived = Upload(request.query_params.get("name", ""), data.getvalue())
    return ""


@_route
async def kept(request: Request, visit: Visit) -> str:
    since, stamp = _count(request.query_params.get("since")), request.query_params.get("stamp", "")
    return await run_in_threadpool(lambda: wire.encode(visit.visitor.to_keep(since, stamp)))


@_route
async def export(request: Request, visit: Visit) -> bytes | str:
    """The browser asks once it has the view of all that the user has done."""
    kind, stage, document = request.query_params.get("kind", ""), visit.visitor.stage, visit.visitor.document
    if kind == ".lsviz":  # Even if it could not be drawn.
        return await run_in_threadpool(storage.to_file, shareable(document), visit.visitor.results)
    if kind == "results":
        return await run_in_threadpool(class_results.make, visit.visitor.results)
    async with _few_exports:
        return await run_in_threadpool(_exported, stage, kind)


@_route
async def pdf(request: Request, visit: Visit) -> bytes:
    """Of the picture's SVG, which only a browser can draw."""
    svg = io.BytesIO()
    with suppress(ClientDisconnect):
        async for piece in request.stream():
            if svg.tell() <= limits.SVG_BYTES:  # The rest is read, or the browser would not show the answer.
                svg.write(piece)
    if svg.tell() > limits.SVG_BYTES:
        raise LsvizError(
            f"This picture is over {limits.SVG_BYTES // 2**20} MB, which is too much for a PDF. "
            "Download the SVG or the PNG instead."
        )
    # In a worker, since many markers take seconds of pure Python, which would starve everyone's drags.
    try:
        async with asyncio.timeout(_PDF_SECONDS), _one_pdf:
            return await asyncio.wrap_future(workers.start(_as_pdf, svg.getvalue()).future)
    except (TimeoutError, workers.Unfinished):
        raise LsvizError("The PDF took too long to make. Download the SVG or the PNG instead.") from None


@_route
async def live_page(request: Request, visit: Visit) -> bytes:
    asked = request.query_params
    locks = Locks(*(asked.get(name) == "true" for name in ("lock_data", "lock_reveal", "homework")))
    return await live_pages.make(visit, asked.get("data", ""), locks, request.is_disconnected)


@_route
async def making(request: Request, visit: Visit) -> str:
    return json.dumps(visit.making)


ROUTES = (room, file, kept, export, pdf, live_page, making)


def _as_pdf(svg: bytes, progress: object) -> bytes:
    from lsviz.export.pdf import from_svg  # Its library is slow to load, and most visitors never need it.

    return from_svg(svg)


def _exported(stage: Stage | None, kind: str) -> bytes | str:
    if stage and kind == "picture":
        return wire.encode(picture(stage))
    if stage and kind == "runs" and not stage.view.layers.hide_fit:
        return as_csv(runs.answer(summary_of(stage.study), stage.view.run_order).full)
    if stage and stage.fit and kind in FORMATS:
        return FORMATS[kind].make(stage.study)
    raise LsvizError("There is no fit on show to export. Fit a model, or reveal the fit.")


def _check_file(visit: Visit, size: int) -> None:
    if visit.visitor.learning or visit.visitor.scale:  # There is no sidebar for a file's questions.
        raise LsvizError("Go back to Fit to open a file.")
    if size > limits.FILE_BYTES:
        raise too_large(limits.FILE_BYTES // 2**20, "MB")
    VISITORS.make_room(_BYTES_FOR_A_BYTE * size)


def _count(text: str | None) -> int:
    return int(text) if text and text.isdecimal() else 0
