"""Limits on a zipped workbook."""

import io
import zipfile

from lsviz import limits
from lsviz.tables.grid import too_large


def check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise too_large(limits.UNPACKED_BYTES // 2**20, "MB when unpacked")
