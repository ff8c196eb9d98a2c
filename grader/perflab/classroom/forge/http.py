"""Calls a forge's API with the token, and sorts its failures by what to do next."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from perflab import __version__
from perflab.classroom.forge.account import Account

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

_SECONDS = 20


class ForgeError(Exception):
    """The forge refused one request. Others may still succeed."""


class ForgeDownError(ForgeError):
    """No request is likely to succeed for now."""


class ServerError(ForgeDownError):
    """The forge failed, perhaps only on this request."""


class RateLimitError(ForgeDownError):
    def __init__(self, wait: timedelta) -> None:
        super().__init__("its rate limit is reached")
        self.wait = wait


class Api:
    def __init__(self, account: Account, root: str, header: tuple[str, str]) -> None:
        import requests  # `--help` loads this module before requests is installed

        def sign(request: "PreparedRequest") -> "PreparedRequest":
            request.headers[header[0]] = header[1]
            return request

        self._account, self._root = account, root
        self._session = requests.Session()
        self._session.auth = sign  # as a plain header, ~/.netrc would replace it
        self._session.headers["User-Agent"] = f"perflab/{__version__}"

    def get(self, path: str, **query: str | int) -> Any:
        return self._call("GET", path, params=query)

    def send(self, method: str, path: str, **fields: str) -> Any:
        return self._call(method, path, json=fields)

    def _call(self, method: str, path: str, **options: Any) -> Any:
        url = f"{self._root}/{path}"
        try:
            reply = self._session.request(
                method, url, allow_redirects=False, timeout=_SECONDS, **options
            )
            if reply.status_code >= 300:
                raise self._failure(reply)
            return reply.json()
        except OSError as error:  # which all of requests' errors are
            raise ForgeDownError(f"it gives no usable answer ({type(error).__name__})") from None

    def _failure(self, reply: "Response") -> ForgeError:
        code, said = reply.status_code, " ".join(self._account.hide_token(reply.text).split())
        if code == 429 or (code == 403 and "rate limit" in said.lower()):
            return RateLimitError(_wait(reply))
        if code == 401:
            return ForgeDownError("it does not accept the token, which may have expired")
        if code >= 500:
            return ServerError(f"the forge fails with status {code}")
        if code < 400:
            return ForgeError("the forge redirects, and perflab follows no redirect with the token")
        return ForgeError(f"the forge answers {code}: {said[:120]}")


def _wait(reply: "Response") -> timedelta:
    """How long the forge asks for, or else the minute that GitHub's manual advises."""
    after, reset = (reply.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
    seconds = 60.0
    if after.isdecimal():
        seconds = int(after)
    elif reset.isdecimal() and reply.headers.get("x-ratelimit-remaining") == "0":
        seconds = int(reset) - datetime.now(UTC).timestamp()
    return timedelta(seconds=min(max(seconds, 1), 3600))
