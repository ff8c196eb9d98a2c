"""The one forge that a class's token is for. Only the environment can name it, never a roster."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from perflab.classroom.addresses import without_password
from perflab.classroom.tokens import FORGE_TOKEN, address_for_token, token
from perflab.errors import UsageError

_KINDS = {"github": "github", "gitlab": "gitlab", "gitea": "gitea", "forgejo": "gitea"}
_KNOWN_HOSTS = {"github.com": "github", "gitlab.com": "gitlab", "codeberg.org": "gitea"}
_SEGMENT = r"(?!\.+(?:/|$))[\w.-]+"


@dataclass(frozen=True)
class Account:
    kind: str
    url: str
    token: str = field(repr=False)

    def path_of(self, address: str) -> str | None:
        """Returns "owner/name" if the address is that of a repository on this forge."""
        host = re.escape(urlsplit(self.url).hostname or "")
        start = rf"{re.escape(self.url)}/|ssh://{host}(?::\d+)?/|[\w.-]+@{host}:"
        more = "+" if self.kind == "gitlab" else ""  # its groups nest
        bare = without_password(address).rstrip("/").removesuffix(".git")
        found = re.fullmatch(rf"(?:{start})({_SEGMENT}(?:/{_SEGMENT}){more})", bare, re.I | re.A)
        return found[1] if found else None

    def with_git_suffix(self, address: str) -> str:
        """GitLab redirects an address without .git, and the token follows no redirect."""
        return f"{self.url}/{self.path_of(address)}.git" if self._takes_token(address) else address

    def _takes_token(self, address: str) -> bool:
        is_web = address.casefold().startswith(f"{self.url}/".casefold())
        return is_web and self.path_of(address) is not None

    def git_settings(self, address: str) -> dict[str, str]:
        """What lets git fetch this address with the token. Empty for any other host."""
        if not self._takes_token(address):
            return {}
        return {
            f"http.{self.url}/.extraHeader": f"Authorization: Basic {self._basic}",
            f"http.{self.url}/.followRedirects": "false",
        }

    def hide_token(self, text: str) -> str:
        return text.replace(self.token, "[token]").replace(self._basic, "[token]")

    @property
    def _basic(self) -> str:
        user = "x-access-token" if self.kind == "github" else "oauth2"
        return base64.b64encode(f"{user}:{self.token}".encode()).decode()


def forge_account() -> Account | None:
    if not (secret := token(FORGE_TOKEN)):
        return None
    url = address_for_token("PERFLAB_FORGE_URL", "https://github.com")
    named = os.environ.get("PERFLAB_FORGE", "").strip().lower()
    kind = _KINDS.get(named) if named else _KNOWN_HOSTS.get(urlsplit(url).hostname or "")
    if kind is None:
        raise UsageError(f"Set PERFLAB_FORGE to what {url} runs: one of {', '.join(_KINDS)}.")
    return Account(kind, url, secret)
