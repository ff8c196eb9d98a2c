"""The processor and compiler that a measurement comes from."""

from perflab.records import Record


class Environment(Record):
    cpu: str
    compiler: str
    container: bool
    architecture: str
    image: str | None = None

    @property
    def runner(self) -> str:
        """Names the CPU and toolchain. Measurements are comparable only if this is the same."""
        return f"{self.cpu} with {self.compiler}{' in the container' if self.container else ''}"
