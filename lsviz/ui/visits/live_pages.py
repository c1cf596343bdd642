"""Making a visitor's live page, without holding up the others."""

import asyncio
from collections.abc import Awaitable, Callable

from starlette.concurrency import run_in_threadpool

from lsviz import limits
from lsviz.documents.document import Document
from lsviz.documents.parcel import parcel
from lsviz.errors import LsvizError
from lsviz.live import packing, page
from lsviz.player.locks import Locks
from lsviz.ui.visits import workers
from lsviz.ui.visits.visitors import VISITORS, Visit

USED, EVERYTHING = "Only what the charts use", "All the data"
_ROOM = 3 * limits.PAGE_BYTES  # The file is copied on its way from the worker.
_one_download = asyncio.Lock()  # Waiting here takes none of the server's threads.


async def make(visit: Visit, data: str, locks: Locks, has_left: Callable[[], Awaitable[bool]]) -> bytes:
    def report(share: float, words: str) -> None:
        visit.making = 0.9 * share, words

    work = visit.visitor.document
    VISITORS.make_room(_ROOM)
    visit.arriving += _ROOM
    try:
        report(0.0, "Making the live page")
        sent = await run_in_threadpool(parcel, work, data == EVERYTHING)
        if _one_download.locked():
            report(0.0, "Waiting for another live page")
        async with _one_download:  # Not in a worker, which may be stopped at any time to let a search in.
            await run_in_threadpool(packing.shared_parts, report)
        report(1.0, "Making the live page")
        return await _outcome(workers.start(_make, sent.document, locks), has_left)
    finally:
        visit.arriving -= _ROOM
        report(0.0, "")


def _make(document: Document, locks: Locks, progress: object) -> bytes:
    return page.make(document, locks)  # Its first picture may need a search.


async def _outcome(job: workers.Job[bytes], has_left: Callable[[], Awaitable[bool]]) -> bytes:
    while not job.future.done():
        if await has_left():
            job.cancel()
            raise LsvizError("The live page was not finished. Ask for it again.")
        await asyncio.sleep(0.1)
    return job.future.result()
