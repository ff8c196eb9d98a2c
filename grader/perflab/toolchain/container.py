"""Compiling and running in disposable containers, for official grades."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path

from perflab.errors import UnfitMachineError
from perflab.files import write_atomically
from perflab.toolchain.base import PROBE_SECONDS, Kit, Sandbox, Toolchain
from perflab.toolchain.environment import Environment
from perflab.toolchain.image import docker, ensure_image, require_engine
from perflab.toolchain.limits import CONTAINER_MIB, WORK_MIB
from perflab.toolchain.process import Child, Finished, run, started, within

LIFETIME_SECONDS = 900
_WORK = "/perflab/work"
_NOBODY = "65534:65534"

_ISOLATION = (
    "--rm",
    "--init",
    "--label=perflab",
    "--network=none",
    "--ipc=none",  # --read-only alone leaves /dev/shm writable
    "--read-only",
    "--cap-drop=ALL",
    "--security-opt=no-new-privileges",
    f"--memory={CONTAINER_MIB}m",
    f"--memory-swap={CONTAINER_MIB}m",
    "--pids-limit=96",
    "--log-driver=none",
    f"--tmpfs={_WORK}:exec,size={WORK_MIB}m,mode=1777",
    f"--env=TMPDIR={_WORK}",
    "--env=LC_ALL=C",
    # The client would otherwise pass on its proxy settings, which can hold a password.
    *(
        f"--env={spelling}="
        for kind in ("http", "https", "ftp", "all", "no")
        for spelling in (f"{kind}_proxy", f"{kind}_proxy".upper())
    ),
)


def _mount(source: Path, target: str, *, writable: bool = False) -> str:
    field = f"source={source}".replace('"', '""')  # Docker reads the option as a line of CSV
    return f'--mount=type=bind,"{field}",target={target}{"" if writable else ",readonly"}'


def _cpuset(cpus: Sequence[int]) -> str:
    # Not --cpus: that is a quota, which stalls the container in the middle of a call.
    return f"--cpuset-cpus={','.join(map(str, cpus))}"


@contextmanager
def _container(
    options: Sequence[str], image: str, argv: Sequence[str]
) -> Iterator[tuple[str, Child]]:
    name = f"perflab-{secrets.token_hex(6)}"
    command = ["docker", "run", f"--name={name}", *_ISOLATION, *options, image]
    with started([*command, *within(LIFETIME_SECONDS, argv)]) as child:
        try:
            yield name, child
        finally:
            # Killing the client would leave the container running.
            run(["docker", "rm", "--force", name])


class _Running(Sandbox):
    def __init__(self, name: str, cpus: Sequence[int]) -> None:
        self._name = name
        self.cpus = cpus

    def start(self, argv: Sequence[str], seconds: int) -> AbstractContextManager[Child]:
        # Killing the Docker client stops nothing, so `timeout` in the container enforces the limit.
        enter = ["docker", "exec", "--interactive", f"--workdir={_WORK}", self._name]
        return started([*enter, *within(seconds, argv)])


class ContainerToolchain(Toolchain):
    in_container = True

    def environment(self) -> Environment:
        if isinstance(self._environment_or_error, UnfitMachineError):
            raise self._environment_or_error
        return self._environment_or_error

    @cached_property
    def _environment_or_error(self) -> Environment | UnfitMachineError:
        """The environment, or the error. It is cached, so no lab retries a failed image build."""
        try:
            image = ensure_image(self.root, self.status)
            known = self.root / "build" / "images" / image.removeprefix("sha256:")
            if not known.is_file():
                said = docker("run", *_ISOLATION, image, "g++", "-dumpfullversion")
                write_atomically(known, said.split()[-1].encode())
        except UnfitMachineError as error:
            return error
        return self.describe(f"GCC {known.read_text()}", image)

    def require_build_tools(self) -> None:
        require_engine()

    def probe(self, script: str) -> Finished:
        argv = within(PROBE_SECONDS, ["sh", "-c", script])
        with _container([f"--user={_NOBODY}"], self._image, argv) as (_, child):
            return child.finish()

    @property
    def _image(self) -> str:
        return str(self.environment().image)

    @contextmanager
    def _builder(self, argv: Callable[[str, str], list[str]]) -> Iterator[Child]:
        options = [
            f"--user={os.getuid()}:{os.getgid()}",
            # Root's own build may have to read a checkout that belongs to someone else.
            *(["--cap-add=DAC_OVERRIDE"] if os.getuid() == 0 else []),
            _mount(self.root, "/course"),
            _mount(self.build_folder, "/build", writable=True),
        ]
        with _container(options, self._image, argv("/course", "/build")) as (_, child):
            yield child

    @contextmanager
    def _sandbox(self, kit: Kit, private: Path) -> Iterator[Sandbox]:
        submission = private / "submission"
        # Whatever the umask, the container's user must read these. `private` keeps others out.
        for path in (submission, *submission.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        cpus = sorted(os.sched_getaffinity(0))  # the leased cores, during a lease
        options = [
            "--interactive",
            f"--user={_NOBODY}",
            _cpuset(cpus),
            _mount(kit.folder, "/perflab/kit"),
            _mount(self.build_folder / "headers", "/perflab/headers"),
            _mount(submission, "/perflab/submission"),
        ]
        # cat exits when its input closes, so the container stops even if the grader is killed.
        with _container(options, self._image, ["cat"]) as (name, child):
            child.send_line(name)
            said = ""
            while (line := child.read_line().decode(errors="replace")) != f"{name}\n":
                if not line:
                    raise UnfitMachineError(f"Docker could not start a container: {said.strip()}")
                said += line
            yield _Running(name, cpus)
