"""What one live page holds, apart from the runtime that all pages share."""

import base64
import zlib
from dataclasses import dataclass

import msgspec

from lsviz.documents import storage
from lsviz.documents.commands.scenes import ShowScene, Which
from lsviz.documents.document import Document
from lsviz.player.player import Locks


@dataclass(frozen=True)
class Work:
    document: Document
    locks: Locks
    starter: bool

    def packed(self) -> str:
        parts = msgspec.Raw(storage.to_file(self.document)), self.locks, self.starter
        return base64.b64encode(zlib.compress(msgspec.json.encode(parts))).decode()

    @classmethod
    def unpacked(cls, text: str) -> "Work":
        parts = zlib.decompress(base64.b64decode(text))
        file, locks, starter = msgspec.json.decode(parts, type=tuple[msgspec.Raw, Locks, bool])
        return cls(storage.loads(bytes(file)), locks, starter)


def at_first_scene(document: Document) -> Document:
    return ShowScene(Which.of(document, 0)).apply(document) if document.scenes else document
