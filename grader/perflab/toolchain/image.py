"""The grading image: built when it is missing, and again when its inputs change."""

import hashlib
import os
import shutil
from pathlib import Path

from perflab.course.submission import text_digest
from perflab.errors import UnfitMachineError
from perflab.toolchain.base import Status
from perflab.toolchain.process import run

OFFICIAL_BASE = "debian:13-slim"
BOOTSTRAPPED_BASE = "perflab-base:13"


def docker(*arguments: str) -> str:
    finished = run(["docker", *arguments])
    if finished.status != 0:
        raise UnfitMachineError(f"docker {arguments[0]} failed: {_last_lines(finished.output)}")
    return finished.output.strip()


def _last_lines(output: str) -> str:
    return "\n".join(output.strip().splitlines()[-6:])


def _image_id(name: str) -> str | None:
    finished = run(["docker", "image", "inspect", "--format={{.Id}}", "--", name])
    return finished.output.split()[-1] if finished.status == 0 else None


def require_engine() -> None:
    if not shutil.which("docker"):
        raise UnfitMachineError("Docker is not installed. Try: sudo apt-get install docker.io")
    finished = run(["docker", "version", "--format={{.Server.Version}}"])
    if finished.status != 0:
        raise UnfitMachineError(
            "The Docker Engine does not answer. Start it, and make sure that you are in the "
            f"docker group. It said: {_last_lines(finished.output)}"
        )


def _local_base() -> tuple[str, str] | None:
    chosen = os.environ.get("PERFLAB_BASE_IMAGE")
    names = [chosen] if chosen else [BOOTSTRAPPED_BASE, OFFICIAL_BASE]
    for name in names if shutil.which("docker") else []:
        if image := _image_id(name):
            return name, image
    return None


def _ensure_base_image(root: Path, status: Status) -> tuple[str, str]:
    """Returns the base image's name and ID, pulling or bootstrapping the image if necessary."""
    if local := _local_base():
        return local
    require_engine()
    chosen = os.environ.get("PERFLAB_BASE_IMAGE")
    name = chosen or OFFICIAL_BASE
    status(f"building the image, which is done once: fetching {name}")
    try:
        docker("pull", "--", name)
    except UnfitMachineError as error:
        if chosen:
            raise
        name = BOOTSTRAPPED_BASE
        status("building a base image from Debian's packages, as no registry answers")
        if (made := run(["bash", str(root / "tools" / "bootstrap-base.sh")])).status != 0:
            raise UnfitMachineError(
                f"{error}\nRun tools/bootstrap-base.sh to do without a registry. It said: "
                f"{_last_lines(made.output)}"
            ) from error
    return name, docker("image", "inspect", "--format={{.Id}}", "--", name)


def _tag(root: Path, base_id: str) -> str:
    recipe = text_digest((root / "docker" / "Dockerfile").read_bytes())
    return f"perflab-grader:{hashlib.sha256(f'{recipe} {base_id}'.encode()).hexdigest()[:12]}"


def image_is_built(root: Path) -> bool:
    base = _local_base()
    return base is not None and _image_id(_tag(root, base[1])) is not None


def ensure_image(root: Path, status: Status) -> str:
    """Builds the grading image if it is missing or out of date, and returns its ID."""
    base, base_id = _ensure_base_image(root, status)
    tag = _tag(root, base_id)
    if image := _image_id(tag):
        return image
    status("building the image, which is done once: installing the compiler")
    # Use the host's network, so that apt reaches whatever mirror or proxy the host reaches.
    options = ["--quiet", "--force-rm", "--network=host", "--target=grader"]
    docker("build", *options, f"--build-arg=BASE={base}", f"--tag={tag}", str(root / "docker"))
    return docker("image", "inspect", "--format={{.Id}}", tag)
