"""Stable aliases and page names, which only the class's secret can link to a student."""

import hmac

from perflab.classroom.records import Student

_QUALITIES = ("aligned", "atomic", "cached", "fused", "inlined", "packed", "pinned", "tiled")
_ANIMALS = ("badger", "falcon", "gecko", "heron", "lynx", "marten", "otter", "swift")


def _student_hmac(secret: bytes, purpose: str, student: Student) -> bytes:
    return hmac.digest(secret, f"{purpose} {student.key}".encode(), "sha256")


def alias(secret: bytes, student: Student) -> str:
    digest = _student_hmac(secret, "alias", student)
    return f"{_QUALITIES[digest[0] % 8]}-{_ANIMALS[digest[1] % 8]}-{digest[2:5].hex()}"


def feedback_page(secret: bytes, student: Student) -> str:
    return f"{_student_hmac(secret, 'page', student)[:16].hex()}.html"
