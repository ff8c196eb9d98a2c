"""Makes mutants: copies of a solution with one small, plausible bug each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from perflab.course.submission import Submission

_NO_INITIAL_VALUE, _DROPPED_STATEMENT = "no initial value", "dropped statement"
# The kinds of mutation that can leave a variable uninitialised.
UNINITIALISING = (_NO_INITIAL_VALUE, _DROPPED_STATEMENT)

# By kind of mutation, each pattern and what replaces it. They rely on the spacing of clang-format,
# which sets a comparison apart from a template's bracket.
_REPLACEMENTS = {
    "off by one": [
        (r" < ", " <= "),
        (r" <= ", " < "),
        (r" > ", " >= "),
        (r" >= ", " > "),
        (r" [-+] 1\b(?![.\'])", ""),
        (r"(?<=\w) = 0(?=[;,] )", " = 1"),
    ],
    "= for +=": [(r" [-+|^]= ", " = ")],
    "narrower type": [
        (r"\bstd::(?:size_t|uint32_t)\b", "std::uint16_t"),
        (r"\bstd::uint64_t\b", "std::uint32_t"),
        (r"\bstd::int64_t\b", "std::int32_t"),
        (r"\bstd::uint16_t\b", "std::uint8_t"),
        (r"\bint\b", "std::int8_t"),
        (r"\bdouble\b", "float"),
    ],
    "signed type": [(r"\bstd::uint(8|16|32)_t\b", r"std::int\1_t"), (r"_epu(\d+)", r"_epi\1")],
    "weaker memory order": [
        (r"memory_order_(?:acquire|release|acq_rel)", "memory_order_relaxed"),
        (r"memory_order_seq_cst", "memory_order_relaxed"),
        (r"\.load\(\)", ".load(std::memory_order_relaxed)"),
        (r"\.(store|exchange|fetch_\w+)\(([\w.]+)\)", r".\1(\2, std::memory_order_relaxed)"),
        (r"\.store\(([\w.]+)\)", r".store(\1, std::memory_order_release)"),
    ],
    _NO_INITIAL_VALUE: [(r"^( +[\w:]+ \w+)(?: = (?:0|false)|\{\});", r"\1;")],
}
_NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|^#.*""", re.MULTILINE)
_DECLARATION = re.compile(
    r"(?:return|using|static_assert|constexpr|static|typedef)\b|(?:[\w:]+(?:<.*>)?[&*]* )+[\w[]"
)
_GUARD = re.compile(r"const std::(?:lock_guard|scoped_lock|unique_lock)\b")
_BLOCK = re.compile(r"(?:for|while|if) \(.*\{$")


@dataclass(frozen=True, eq=False)
class Mutant:
    # Built from the line's text, not its number, so that it survives edits to other lines.
    name: str
    line: int
    slip: str
    source: Submission


def mutants_of(source: Submission) -> list[Mutant]:
    return [mutant for file in source.files for mutant in _mutants_in(source, file)]


def _mutants_in(source: Submission, file: str) -> list[Mutant]:
    shown = source.path_of(file).rpartition("/staff/")[2]
    lines = source.files[file].decode("utf-8-sig", "replace").splitlines()
    # Blank out comments, strings and directives, so that offsets in `code` and `lines` agree.
    code = _NOT_CODE.sub(lambda found: re.sub(r".", " ", found[0]), "\n".join(lines)).split("\n")
    mutants, names = [], Counter[str]()
    for index in range(len(lines)):
        for slip, new, end in _mutations(lines, code, index):
            name = f"{shown}: {_code_of(lines[index])} => {_code_of(new) or 'dropped'}"
            names[name] += 1
            name += f" ({names[name]})" if names[name] > 1 else ""
            changed = [*lines[:index], new, *[""] * (end - index), *lines[end + 1 :], ""]
            files = {**source.files, file: "\n".join(changed).encode()}
            mutants.append(Mutant(name, index + 1, slip, replace(source, files=files)))
    return mutants


def _code_of(line: str) -> str:
    return line.partition("  //")[0].strip()


def _mutations(lines: list[str], code: list[str], index: int) -> Iterator[tuple[str, str, int]]:
    """Yields each mutation of a line: its kind, the new text, and the last line it replaces."""
    line = lines[index]
    for slip, replacements in _REPLACEMENTS.items():
        for pattern, replacement in replacements:
            for found in re.finditer(pattern, code[index]):
                if '"' not in line[found.start() : found.end()]:
                    new = line[: found.start()] + found.expand(replacement) + line[found.end() :]
                    yield slip, new, index
    statement = code[index].strip()
    before = next((each.strip() for each in reversed(code[:index]) if each.strip()), "")
    if not code[index].startswith(" ") or not before.endswith((";", "{", "}", ":")):
        return
    if _BLOCK.match(statement):
        closing = line[: len(line) - len(line.lstrip())] + "}"
        ends = (end for end in range(index, len(code)) if code[end].rstrip() == closing)
        if end := next(ends, None):
            yield "dropped loop or branch", "", end
    elif _is_droppable(statement):
        yield _DROPPED_STATEMENT, "", index


def _is_droppable(statement: str) -> bool:
    """Later code needs declarations to compile, except lock guards, which it never refers to."""
    whole = statement.endswith(";") and not statement.startswith("}")
    return whole and bool(_GUARD.match(statement) or not _DECLARATION.match(statement))
