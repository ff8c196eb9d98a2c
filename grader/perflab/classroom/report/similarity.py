"""Finds submissions that match a staff file or each other. It never touches a score."""

import hashlib
import re
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from perflab.course.lab import Lab
from perflab.course.submission import text_digest

_GRAM = 6  # tokens
_THRESHOLD = 0.8  # Jaccard similarity of what two files add to the starter
# Independent answers to a small fix look alike, so with fewer n-grams only identical text matches.
_LEAST_GRAMS = 40
# Nobody repeats this many words of a staff comment by chance, however short the fix.
_PHRASE_WORDS = 6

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
    by_comment: bool = False
    texts: dict[str, bytes] = field(default_factory=dict)  # of each staff file and student in it

    @property
    def identical(self) -> bool:
        return len(self.digests) == 1

    def add(self, student: str, text: bytes) -> None:
        """Keeps the student's first version that matches."""
        if student not in self.texts:
            self.students.append(student)
            self.texts[student] = text


def _token_ngrams(data: bytes) -> set[bytes]:
    """Returns the code's token n-grams, ignoring comments, layout and the choice of names."""
    tokens = [
        b"_" if (token[:1].isalpha() or token[:1] == b"_") and token not in _KEYWORDS else token
        for token in _TOKEN.findall(data)
        if len(token) == 1 or token[:1] not in b"/#"
    ]
    return {b" ".join(tokens[i : i + _GRAM]) for i in range(len(tokens) - _GRAM + 1)}


def _phrases(text: bytes) -> set[tuple[bytes, ...]]:
    words = re.findall(rb"\w+", text.lower())
    return {tuple(words[i : i + _PHRASE_WORDS]) for i in range(len(words) - _PHRASE_WORDS + 1)}


def _comment_phrases(data: bytes) -> set[tuple[bytes, ...]]:
    """Returns the phrases in comments. A phrase may span lines, but not intervening code."""
    runs = groupby(_TOKEN.findall(data), key=lambda token: token[:2] in (b"//", b"/*"))
    comments = (b" ".join(tokens) for is_comment, tokens in runs if is_comment)
    return {phrase for comment in comments for phrase in _phrases(comment)}


def _minhash_bands(grams: set[bytes]) -> list[tuple[int, ...]]:
    """A MinHash in 16 bands of 4. Sets that are 80% alike share a band 99.98% of the time."""
    hashes = (struct.unpack("64I", hashlib.shake_128(gram).digest(256)) for gram in grams)
    least = list(map(min, *hashes))
    return [(band, *least[band::16]) for band in range(16)]


class _Groups:
    """Clusters in near-linear time: a text joins the first group whose leader it resembles."""

    def __init__(self, starter: bytes) -> None:
        self._given = _token_ngrams(starter)
        self._index: dict[tuple[int, ...], list[int]] = defaultdict(list)  # leaders, by band
        self._leaders: list[tuple[set[bytes], Match]] = []
        self.by_digest: dict[str, Match] = {}

    def place(self, data: bytes) -> Match:
        layout_aside = text_digest(b"".join(data.split()))
        if layout_aside not in self.by_digest:
            self.by_digest[layout_aside] = self._nearest(_token_ngrams(data) - self._given)
        self.by_digest[layout_aside].digests.add(text_digest(data))
        return self.by_digest[layout_aside]

    def _nearest(self, grams: set[bytes]) -> Match:
        if len(grams) < _LEAST_GRAMS:
            return Match()
        bands = _minhash_bands(grams)
        for candidate in sorted({leader for band in bands for leader in self._index[band]}):
            theirs, match = self._leaders[candidate]
            if len(grams & theirs) >= _THRESHOLD * len(grams | theirs):
                return match
        for band in bands:
            self._index[band].append(len(self._leaders))
        self._leaders.append((grams, Match()))
        return self._leaders[-1][1]


def starters_of(lab: Lab) -> bytes:
    return b"\n".join(each.starter().text for each in lab.variants)


def _public_phrases(lab: Lab) -> set[tuple[bytes, ...]]:
    """Returns the phrases in the lab's published text, which any student could have quoted."""
    chapter = lab.root / "docs" / "chapters" / f"{lab.manifest.chapter}.md"
    paths = [chapter, *(lab.folder / name for name in ("README.md", "task.hpp"))]
    texts = [path.read_bytes() for path in paths if path.is_file()] + [starters_of(lab)]
    return _phrases(b" ".join([*texts, *(hint.encode() for hint in lab.hints)]))


def find_matches(lab: Lab, submitted: Sequence[tuple[str, bytes]]) -> list[Match]:
    """`submitted` has every version of each student's work, as a copy may be disguised later."""
    groups, public = _Groups(starters_of(lab)), _public_phrases(lab)
    quoted: list[tuple[set[tuple[bytes, ...]], Match]] = []
    # A variant's reference names the causes, as every right answer does.
    pattern = "fair_all_fixed" if lab.is_diagnosis else "*"
    for source in lab.staff(pattern) if lab.has_staff_files else []:
        name, data = Path(source.name).name, source.text
        match = groups.place(data)
        match.staff_files.append(name)
        match.texts[name] = data
        by_comment = Match([name], by_comment=True, texts={name: data})
        quoted.append((_comment_phrases(data) - public, by_comment))
    for student, data in submitted:
        if not data.strip():
            continue
        match = groups.place(data)
        match.add(student, data)
        if quoted and not match.staff_files:
            own = _comment_phrases(data)
            phrases, nearest = max(quoted, key=lambda staff: len(staff[0] & own))
            if phrases & own:
                nearest.add(student, data)
    distinct = {id(match): match for match in groups.by_digest.values()}.values()
    found = [*distinct, *(match for _, match in quoted)]
    return [m for m in found if len(m.students) > 1 or (m.students and m.staff_files)]
