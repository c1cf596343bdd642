"""A class's secrets. All come from one key, which the teacher's browser makes, so they outlast a restart."""

import hmac
import re

_LETTERS = "bcdfghjkmnpqrstvwxyz"  # They spell no word, and none is mistaken for another.
_CODE_LENGTH = 10  # 43 bits.


def code_of(key: str) -> str:
    """What students type. Knowing it is no help in taking the class over."""
    number = int(_digest(key, "code", ""), 16)
    letters = "".join(_LETTERS[number // len(_LETTERS) ** n % len(_LETTERS)] for n in range(_CODE_LENGTH))
    return as_code(letters)


def as_code(typed: str) -> str:
    """Capitals, spaces and missing dashes are forgiven."""
    letters = re.sub("[^a-z]", "", typed.lower())
    return f"{letters[:3]}-{letters[3:7]}-{letters[7:]}"


def student_id(key: str, secret: str) -> str:
    """Files show the id, and only that student's browser has the secret."""
    return _digest(key, "student", secret)[:20]


def signed(key: str, student: str, text: str) -> str:
    return f"{_digest(key, f'receipt {student}', text)} {text}"


def verified(key: str, student: str, receipt: str) -> str | None:
    """The text, if this class signed it for this student."""
    text = receipt.partition(" ")[2]
    return text if hmac.compare_digest(receipt.encode(), signed(key, student, text).encode()) else None


def _digest(key: str, purpose: str, text: str) -> str:
    return hmac.new(key.encode(), f"{purpose}\n{text}".encode(), "sha256").hexdigest()
