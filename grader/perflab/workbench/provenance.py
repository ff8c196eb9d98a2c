"""What every stored measurement of the site says about where it comes from."""

from datetime import date

from perflab.records import Versioned
from perflab.toolchain.environment import Environment


class Provenance(Versioned):
    day: date
    environment: Environment
    caches: dict[int, int]  # bytes, by level
