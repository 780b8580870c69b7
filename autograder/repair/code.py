"""Split code into its top-level statements and see what each defines.

`ast` will not do here: the code may hold magics or syntax errors, and is not trusted.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.repair.text import squash

_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*"
    r'|"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?",
    re.DOTALL,
)
_IN_STRING = "\0"  # starts a masked line that continues a string
_CLAUSE = re.compile(r"(else|elif|except|finally)\b")
_DEFINITION = re.compile(r"^[ \t]*+(?:(?:async[ \t]++)?def|class)[ \t]++(\w+)", re.M)
_LAMBDA = re.compile(r"^[ \t]*+(\w++)[ \t]*+=[ \t]*+lambda\b", re.M)
_IMPORT = re.compile(r"^[ \t]*+(?:from [\w.]++ ++)?import\b[ \t]*+(\([^()]*+|.*)", re.M)
_TARGETS = re.compile(r"^[ \t]*+(\(?+\w[\w, \t]*+)\)?+[ \t]*+(?::[^=\n]++)?=(?!=)", re.M)
_LOOP_TARGETS = re.compile(r"\bfor\b([\w, ()]{1,80}?)\bin\b")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*+")
_EMPTY_STATEMENT = re.compile(r'r?""|pass|\.\.\.|raiseNotImplementedError(\(("")?\))?|\x00*')
# Any other cell magic, such as %%writefile, takes its cell as text.
_NOT_PYTHON = re.compile(r"\s*+%%(?!(time|capture|prun)\b)")


@dataclass
class Block:
    """One top-level statement, with the comments and decorators above it."""

    text: str
    masked: str  # line for line, without comments and with every string emptied

    @cached_property
    def key(self) -> str:
        """Equal for statements that differ in white space and comment lines only."""
        lines = zip(self.text.split("\n"), self.masked.split("\n"), strict=True)
        return squash("".join(line for line, masked in lines if masked.strip()))

    @cached_property
    def function(self) -> str | None:
        """The name, if the statement is a `def` or a `class`."""
        found = _DEFINITION.search(self.masked)
        starts = self.masked.lstrip().startswith(("def", "class", "async", "@"))
        return found[1] if found and starts else None

    @cached_property
    def defines(self) -> frozenset[str]:
        """The names given to functions, classes and imports."""
        if self.function:
            return frozenset([self.function])
        imported = [
            names[-1]
            for clause in _IMPORT.findall(self.masked)
            for item in clause.split(",")
            if (names := _NAME.findall(item))
        ]
        return frozenset(_DEFINITION.findall(self.masked) + _LAMBDA.findall(self.masked) + imported)

    @cached_property
    def binds(self) -> frozenset[str]:
        """Every global name that the statement sets."""
        return self.defines if self.function else self.defines | self._assigned

    @cached_property
    def needs(self) -> frozenset[str]:
        """Roughly, the names that the statement reads and does not set."""
        own = self._assigned | self.defines
        if self.function:
            own |= set(re.findall(r"[(,*]\s*+(\w++)", "".join(self._header_and_body[0])))
        return names_in(self.masked) - own

    @cached_property
    def is_hollow(self) -> bool:
        """Is it a function whose body is just a docstring, `pass` or nbgrader's stub?"""
        header, body = self._header_and_body if self.function else ([], [])
        return bool(header) and all(_EMPTY_STATEMENT.fullmatch(squash(line)) for line in body)

    @cached_property
    def _assigned(self) -> frozenset[str]:
        targets = _TARGETS.findall(self.masked) + _LOOP_TARGETS.findall(self.masked)
        return names_in(" ".join(targets))

    @cached_property
    def _header_and_body(self) -> tuple[list[str], list[str]]:
        lines = self.masked.split("\n")
        depth = 0
        for number, line in enumerate(lines, start=1):
            depth += _bracket_change(line)
            if depth <= 0 and line.rstrip().endswith(":"):
                return lines[:number], lines[number:]
        return [], lines


def names_in(code: str) -> frozenset[str]:
    return frozenset(_NAME.findall(code))


def split_blocks(source: str) -> list[Block]:
    """Return the statements in order. Joined with newlines, their texts are the source."""
    if _NOT_PYTHON.match(source):
        return [Block(source, "\n".join("%%" for _ in source.split("\n")))]
    lines = source.split("\n")
    masked = _COMMENT_OR_STRING.sub(_mask, source).split("\n")
    starts = _statement_starts(lines, masked)
    return [
        Block("\n".join(lines[start:end]), "\n".join(masked[start:end]))
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]


def join_blocks(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks).strip("\n")


def comment_out(source: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in source.split("\n"))


def _mask(found: re.Match[str]) -> str:
    return "" if found[0][0] == "#" else '""' + f"\n{_IN_STRING}" * found[0].count("\n")


def _bracket_change(line: str) -> int:
    return sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))


def _opens_statement(code: str, depth: int) -> bool:
    if code[0] == _IN_STRING or _CLAUSE.match(code):
        return False
    # A bracket left open must not swallow the functions below it.
    return depth <= 0 or bool(_DEFINITION.match(code))


def _statement_starts(lines: list[str], masked: list[str]) -> list[int]:
    starts = [0]
    margin = None  # IPython removes an indent that the whole cell has
    depth, after_code, continued = 0, 0, False
    for number, line in enumerate(masked):
        code = line.lstrip()
        if not code:
            if lines[number].startswith((" ", "\t")) and lines[number].strip() and after_code:
                after_code = number + 1  # an indented comment belongs to the body above
            continue
        indent = len(line) - len(code)
        if margin is None:
            margin = indent
        elif indent <= margin and not continued and _opens_statement(code, depth):
            starts.append(after_code)
            depth = 0
        depth += _bracket_change(code)
        continued = code.endswith("\\") or (code[0] == "@" and indent <= margin)
        after_code = number + 1
    return starts
