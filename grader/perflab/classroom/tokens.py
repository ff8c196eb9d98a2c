"""Takes tokens out of the environment, so that no program that perflab starts inherits one."""

import os
import re
from urllib.parse import urlsplit

from perflab.errors import UsageError

FORGE_TOKEN = "PERFLAB_FORGE_TOKEN"
CANVAS_TOKEN = "PERFLAB_CANVAS_TOKEN"
_taken: dict[str, str] = {}


def take_tokens() -> None:
    for variable in os.environ.keys() & {FORGE_TOKEN, CANVAS_TOKEN}:
        _taken[variable] = os.environ.pop(variable).strip()


def token(variable: str) -> str:
    """Returns "" if the variable was not set."""
    take_tokens()
    # An HTTP library would quote a malformed token in its error.
    if not re.fullmatch(r"[!-~]*", value := _taken.get(variable, "")):
        raise UsageError(f"{variable} holds a space or another character that no token has.")
    return value


def address_for_token(variable: str, example: str) -> str:
    """Returns the address in this variable, if a token can safely be sent there."""
    address = os.environ.get(variable, "").strip().rstrip("/")
    if not re.fullmatch(r"https?://[\w.-]+(:\d{1,4}|:[1-5]\d{4})?(/[\w.~-]+)*", address, re.ASCII):
        raise UsageError(f"Set {variable} to the address that the token is for, such as {example}.")
    parts = urlsplit(address)
    if parts.scheme == "http" and parts.hostname not in ("localhost", "127.0.0.1"):
        raise UsageError(
            f"{variable} must begin with https://, or the token would travel in clear."
        )
    return address
