"""Finds submissions that match a staff file or each other. It never touches a score."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from datasketch import MinHash, MinHashLSH

from perflab.course.source import Source, text_digest

_GRAM = 6  # tokens
_THRESHOLD = 0.8  # Jaccard similarity of what two files add to the starter
# Honest answers to a small fix coincide, so below this only the very same text is a match.
_LEAST_GRAMS = 40
_PERMUTATIONS = 64

_TOKEN = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)|#[ \t]*include[^\n]*|\w+|\S", re.DOTALL)
_KEYWORDS = frozenset(
    b"auto bool break case char class const constexpr continue do double else float for if int "
    b"long new return static struct switch template unsigned void while".split()
)


@dataclass
class Match:
    staff_files: list[str] = field(default_factory=list)
    students: list[str] = field(default_factory=list)
    digests: set[str] = field(default_factory=set)

    @property
    def identical(self) -> bool:
        return len(self.digests) == 1


def _grams(data: bytes) -> set[bytes]:
    """Blind to comments, layout and the choice of names."""
    tokens = [
        b"_" if (token[:1].isalpha() or token[:1] == b"_") and token not in _KEYWORDS else token
        for token in _TOKEN.findall(data)
        if len(token) == 1 or token[:1] not in b"/#"
    ]
    return {b" ".join(tokens[i : i + _GRAM]) for i in range(len(tokens) - _GRAM + 1)}


class _Groups:
    """Each text joins the first leader that it resembles, which keeps the work near linear."""

    def __init__(self, starter: bytes) -> None:
        self._given = _grams(starter)
        self._blank = MinHash(num_perm=_PERMUTATIONS)
        # Generous, because each candidate is then compared exactly.
        self._index = MinHashLSH(num_perm=_PERMUTATIONS, params=(16, 4))
        self._leaders: list[tuple[set[bytes], Match]] = []
        self.by_digest: dict[str, Match] = {}

    def place(self, data: bytes) -> Match:
        digest = text_digest(data)
        if digest not in self.by_digest:
            self.by_digest[digest] = self._nearest(_grams(data) - self._given)
            self.by_digest[digest].digests.add(digest)
        return self.by_digest[digest]

    def _nearest(self, grams: set[bytes]) -> Match:
        if len(grams) < _LEAST_GRAMS:
            return Match()
        sketch = self._blank.copy()
        sketch.update_batch(grams)
        for candidate in sorted(map(int, self._index.query(sketch))):
            theirs, match = self._leaders[candidate]
            if len(grams & theirs) >= _THRESHOLD * len(grams | theirs):
                return match
        self._index.insert(str(len(self._leaders)), sketch)
        self._leaders.append((grams, Match()))
        return self._leaders[-1][1]


def find_matches(
    starter: Source, staff: Iterable[Source], submitted: Mapping[str, bytes]
) -> list[Match]:
    groups = _Groups(starter.data or b"")
    for source in staff:
        groups.place(source.data or b"").staff_files.append(source.name.rpartition("/")[2])
    for student, data in submitted.items():
        if data.strip():
            groups.place(data).students.append(student)
    distinct = {id(match): match for match in groups.by_digest.values()}.values()
    return [m for m in distinct if len(m.students) > 1 or (m.students and m.staff_files)]
