"""What one live page holds, apart from the runtime that all pages share."""

import base64
import zlib
from dataclasses import dataclass, field

import msgspec

from lsviz.documents import storage
from lsviz.documents.asking.results import Results
from lsviz.documents.commands.scenes import ShowScene, Which
from lsviz.documents.document import Document
from lsviz.player.player import Locks


@dataclass(frozen=True)
class Work:
    document: Document
    locks: Locks
    starter: bool
    # Only a student's own, in homework that they have saved.
    results: Results = field(default_factory=Results)

    def packed(self) -> str:
        parts = msgspec.Raw(storage.to_file(self.document, self.results)), self.locks, self.starter
        return base64.b64encode(zlib.compress(msgspec.json.encode(parts))).decode()

    @classmethod
    def unpacked(cls, text: str) -> "Work":
        file, locks, starter = parts_of(text)
        document, results = storage.load_work(bytes(file))
        return cls(document, locks, starter, results)


def parts_of(packed: str) -> tuple[msgspec.Raw, Locks, bool]:
    return msgspec.json.decode(
        zlib.decompress(base64.b64decode(packed)), type=tuple[msgspec.Raw, Locks, bool]
    )


def at_first_scene(document: Document) -> Document:
    return ShowScene(Which.of(document, 0)).apply(document) if document.scenes else document
