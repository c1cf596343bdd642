"""Files from `lsviz FILE` while the app was running. Each waits for the one tab that has its link."""

import secrets

from lsviz.errors import LsvizError
from lsviz.ui.visits.upload import Upload

PREFIX = "lsviz=file."  # A link that holds its own data has no dot.
_MOST_WAITING = 10
_waiting: dict[str, Upload] = {}


def hold(upload: Upload) -> str:
    """The link's fragment."""
    _waiting[fragment := PREFIX + secrets.token_urlsafe(16)] = upload
    for unclaimed in list(_waiting)[:-_MOST_WAITING]:
        _waiting.pop(unclaimed, None)
    return fragment


def take(fragment: str) -> Upload:
    if upload := _waiting.pop(fragment, None):
        return upload
    raise LsvizError("This link opens its file only once. Choose the file again.")
