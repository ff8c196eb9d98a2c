"""When and on which machine one of the site's stored measurements was made."""

from datetime import date

from perflab.records import Versioned
from perflab.toolchain.environment import Environment


class Provenance(Versioned):
    day: date
    environment: Environment
    caches: dict[int, int]  # bytes, by level
