"""A real Gitea on the loopback interface, for the service's tests and its benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

_INSTALLED = Path(__file__).resolve().parent.parent / "build" / "gitea"
_NOBODY = 65534
_SETTINGS = """\
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = warn
"""


def find_gitea() -> Path | None:
    """Installs it from conda-forge if need be. None if there is no tool to do that with."""
    program = _INSTALLED / "bin" / "gitea"
    if found := shutil.which("gitea"):
        return Path(found)
    installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if installer and not program.exists():
        options = ["--quiet", "--yes", "--override-channels", "-c", "conda-forge"]
        command = [installer, "create", *options, "--prefix", str(_INSTALLED), "gitea=1.25.5"]
        subprocess.run(command, check=True)
    return program if program.exists() else None


@dataclass(frozen=True)
class Gitea:
    """`staff` is an ordinary user, who has only the rights that each repository gives them."""

    url: str
    admin_token: str
    staff_token: str

    def call(self, method: str, path: str, as_user: str = "", **fields: Any) -> Any:
        headers = {"Authorization": f"token {self.admin_token}", "Sudo": as_user}
        url = f"{self.url}/api/v1/{path}"
        reply = requests.request(method, url, headers=headers, json=fields or None, timeout=60)
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def add_student(self, name: str, *, private: bool = True) -> str:
        """Gives them a repository that `staff` may write to, and returns its address."""
        account = {"email": f"{name}@example.com", "password": secrets.token_hex(16)}
        self.call("POST", "admin/users", username=name, must_change_password=False, **account)
        self.call("POST", "user/repos", as_user=name, **{"name": "perflab", "private": private})
        self.call("PUT", f"repos/{name}/perflab/collaborators/staff", permission="write")
        return f"{self.url}/{name}/perflab.git"

    def push(self, repository: Path, name: str) -> None:
        address = f"{self.url}/{name}/perflab.git".replace("//", f"//admin:{self.admin_token}@")
        command = ["git", "-C", str(repository), "push", "-qf", address, "main"]
        subprocess.run(command, check=True, capture_output=True)

    def statuses(self, name: str, commit: str) -> list[Any]:
        """Oldest first."""
        found = self.call("GET", f"repos/{name}/perflab/commits/{commit}/statuses")
        return sorted(found, key=lambda status: status["id"])


@contextmanager
def local_gitea(program: Path) -> Iterator[Gitea]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="gitea-", ignore_cleanup_errors=True) as name:
        home, is_root = Path(name), os.getuid() == 0
        # Gitea does not run as root, and another user may be unable to read the checkout.
        shutil.copy(program, home / "gitea")
        (home / "app.ini").write_text(_SETTINGS.format(port=port))
        for path in (home, home / "app.ini") if is_root else ():
            os.chown(path, _NOBODY, _NOBODY)
        command = [str(home / "gitea"), "--work-path", name, "--config", str(home / "app.ini")]
        options: dict[str, Any] = {"env": {"HOME": name, "PATH": os.defpath}, "cwd": home}
        options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if is_root else {}

        def add_user(user: str, scopes: str, *more: str) -> str:
            who = ["--username", user, "--email", f"{user}@example.com", "--random-password"]
            create = ["admin", "user", "create", *who, "--must-change-password=false", *more]
            subprocess.run([*command, *create], check=True, stdout=subprocess.DEVNULL, **options)
            token = ["admin", "user", "generate-access-token", "-u", user, "--raw"]
            printed = subprocess.check_output([*command, *token, "--scopes", scopes], **options)
            return str(printed.decode().split()[-1])

        subprocess.run([*command, "migrate"], check=True, stdout=subprocess.DEVNULL, **options)
        admin = add_user("admin", "all", "--admin")
        staff = add_user("staff", "write:repository,write:issue,read:user")
        with subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL, **options) as server:
            try:
                gitea = Gitea(f"http://127.0.0.1:{port}", admin, staff)
                _wait_for(gitea, server)
                yield gitea
            finally:
                server.kill()


def _wait_for(gitea: Gitea, server: subprocess.Popen[Any]) -> None:
    for _ in range(600):
        with suppress(OSError):
            gitea.call("GET", "version")
            return
        if server.poll() is not None:
            break
        time.sleep(0.1)
    raise RuntimeError("Gitea did not start.")
