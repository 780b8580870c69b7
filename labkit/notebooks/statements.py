"""Split a cell into its top-level statements, and see which names each sets and reads.

`ast` reads valid Python. `parso` finds the boundaries in a cell with magics or syntax errors.
"""

import ast
import contextlib
import functools
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

LONGEST_PARSED = 200_000  # characters: a syntax tree takes a hundred times the size of its code
_NOT_PARSED = (SyntaxError, ValueError, RecursionError, MemoryError)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_HEADER = re.compile(r"(?:[ \t]*@.*\n)*[ \t]*(?:async +)?(?:def|class) +(\w+)")
_CLAUSE = re.compile(r"\s*(?:else|elif|except|finally)\b")
_BETWEEN = re.compile(r"""\s*|#(?!.*(?:"{3}|'{3})).*""")  # not the end of a long string
_SETS_UNSEEN = re.compile(r"\bimport +\*|\bexec\(|_magic\('(?:run|time|prun|store)'")
ANY_NAME = "*"  # in `Statement.changes`, where the text does not show which names are set
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
# Any other cell magic, such as %%writefile, takes its cell as text.
WRAPS_PYTHON = re.compile(r"\s*%%(?:time|capture|prun)\b")


@dataclass(frozen=True)
class _Globals:
    defined: frozenset[str] = frozenset()
    bound: frozenset[str] = frozenset()
    read: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Statement:
    """One top-level statement, with the comments and decorators above it."""

    text: str
    known_nodes: list[ast.stmt] | None = field(default=None, compare=False, repr=False)

    @cached_property
    def code(self) -> str:
        """The text without its blank lines and comment lines."""
        return "\n".join(line for line in self.text.split("\n") if line.strip()[:1] not in "#")

    @cached_property
    def key(self) -> str:
        """Equal for statements that differ in white space and comment lines only."""
        return squash(self.code)

    @cached_property
    def nodes(self) -> list[ast.stmt]:
        """One node, or several for `a; b`, or none if the statement is not valid."""
        return self._parsed[1]

    @cached_property
    def function(self) -> str | None:
        """The name, if the statement is a `def` or a `class`, even one with a syntax error."""
        if self.nodes:
            return self.nodes[0].name if isinstance(self.nodes[0], _DEFINITIONS) else None
        header = _HEADER.match(self.code)
        return header[1] if header else None

    @cached_property
    def defines(self) -> frozenset[str]:
        """The names that it gives to functions, classes and imports."""
        if self.function:
            return frozenset([self.function])
        named = set(self._globals.defined)
        for node in self.nodes:
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
                named |= self.binds
        return frozenset(named)

    @cached_property
    def tries_to_import(self) -> frozenset[str]:
        is_try = any(isinstance(node, ast.Try) for node in self.nodes)
        return self.defines if is_try else frozenset()

    @cached_property
    def binds(self) -> frozenset[str]:
        """Every global name that it sets."""
        if self.function:
            return frozenset([self.function])
        return self._globals.bound

    @cached_property
    def changes(self) -> frozenset[str]:
        """The names that it sets, or may change in place, as `a[0] = 1` and `a.append(1)` do."""
        changed = {name for node in self.nodes for name in _changed_in_place(node)}
        is_unseen = not self.function and _SETS_UNSEEN.search(self._parsed[0])
        return self.binds | changed | ({ANY_NAME} if is_unseen else set())

    @cached_property
    def sets_when_called(self) -> frozenset[str]:
        """The names that a function declares `global` and sets."""
        return self._globals.bound - self.binds

    @cached_property
    def parts(self) -> tuple["Statement", ...]:
        """The pieces that can fail apart: each side of a semicolon, and each name of an import."""
        parts: list[ast.stmt] = []
        for node in self.nodes:
            match node:
                case ast.Import(names=names):
                    parts += [ast.Import([name]) for name in names]
                case ast.ImportFrom(module=module, names=names, level=level):
                    parts += [ast.ImportFrom(module, [name], level) for name in names]
                case _:
                    parts.append(node)
        with contextlib.suppress(RecursionError):
            if len(parts) > 1:
                return tuple(Statement(ast.unparse(part)) for part in parts)
        return (self,)

    @cached_property
    def needs(self) -> frozenset[str]:
        """Every global name that it reads, at once or when its function is called."""
        return self._globals.read

    @cached_property
    def is_empty_function(self) -> bool:
        """Is it a function whose body is only a docstring, `pass` or nbgrader's stub?"""
        return any(isinstance(n, _DEFINITIONS) and all(map(_is_filler, n.body)) for n in self.nodes)

    @cached_property
    def _parsed(self) -> tuple[str, list[ast.stmt]]:
        if self.known_nodes:
            return self.text, self.known_nodes
        # As in IPython, an indent that every line has does not count.
        if (nodes := _parse(python := textwrap.dedent(self.text))) is not None:
            return python, nodes
        # It raises many kinds of error on broken code, is slow to import, and no web page has it.
        with contextlib.suppress(Exception):
            from IPython.core.inputtransformer2 import TransformerManager

            if len(self.text) <= LONGEST_PARSED:
                python = TransformerManager().transform_cell(self.text)
                return python, _parse(python) or []
        return "", []

    @cached_property
    def _globals(self) -> _Globals:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                top = symtable.symtable(self._parsed[0], "<cell>", "exec")
        except _NOT_PARSED:
            return _Globals()
        found, scopes = list(top.get_symbols()), top.get_children()
        while scopes:
            scope = scopes.pop()
            found += [symbol for symbol in scope.get_symbols() if symbol.is_global()]
            scopes += scope.get_children()
        return _Globals(
            frozenset(s.get_name() for s in found if s.is_imported() or s.is_namespace()),
            frozenset(s.get_name() for s in found if s.is_imported() or s.is_assigned()),
            frozenset(s.get_name() for s in found if s.is_referenced()),
        )


@functools.lru_cache(maxsize=512)  # most cells are the same for a whole class
def split_statements(source: str) -> tuple[Statement, ...]:
    """Return the statements in order. Joined with newlines, their texts are the source."""
    is_text = source.lstrip().startswith("%%") and not WRAPS_PYTHON.match(source)
    if is_text or len(source) > LONGEST_PARSED:
        return (Statement(source),)
    lines, nodes = source.split("\n"), _parse(source)
    firsts = _first_lines_of_broken(source, lines) if nodes is None else _first_lines(nodes)
    starts = sorted({0, *(_with_comments(lines, first) for first in firsts if first < len(lines))})
    if len(starts) == 1:
        return (Statement(source, nodes),)  # most answers: no need to parse them again
    ends = [*starts[1:], len(lines)]
    return tuple(Statement("\n".join(lines[a:b])) for a, b in zip(starts, ends, strict=True))


def join_statements(statements: Sequence[Statement]) -> str:
    return "\n".join(statement.text for statement in statements).strip("\n")


def names_in(text: str) -> frozenset[str]:
    """Return every word that could be a name, in comments and strings too."""
    return frozenset(_NAME.findall(text))


def squash(text: str) -> str:
    """Return the text without any white space."""
    return "".join(text.split())


def _parse(source: str) -> list[ast.stmt] | None:
    with contextlib.suppress(*_NOT_PARSED), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source).body if len(source) <= LONGEST_PARSED else None
    return None


def _first_lines(nodes: list[ast.stmt]) -> Iterator[int]:
    """Yield the index of the first line of each statement but the first."""
    for above, node in pairwise(nodes):
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        if first > (above.end_lineno or 0):
            yield first - 1


def _first_lines_of_broken(source: str, lines: list[str]) -> Iterator[int]:
    import parso  # slow to import

    try:
        nodes = parso.parse(source).children
        parts = [(*node.start_pos, node.get_code(include_prefix=False)) for node in nodes]
    except RecursionError:
        return
    parts = [part for part in parts if part[2].strip()]
    decorated = False
    for number, (line, column, code) in enumerate(parts):
        text = lines[line - 1] if line <= len(lines) else ""
        # IPython removes an indent that the whole cell has, so the first statement sets the margin.
        if column <= parts[0][1] and not text[:column].strip():
            if number and not decorated and not _CLAUSE.match(text):
                yield line - 1
            decorated = code.startswith("@") and not _HEADER.match(code)


def _with_comments(lines: list[str], first: int) -> int:
    """Move up over blank lines and comments. An indented comment belongs to the body above."""
    while first and _BETWEEN.fullmatch(lines[first - 1]):
        first -= 1
    return first


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, _DEFINITIONS):
        return
    for node in ast.walk(statement):
        match node:
            case (
                ast.Expr(value=ast.Call(func=ast.Attribute(value=target)))
                | ast.Attribute(value=target, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=target, ctx=ast.Store() | ast.Del())
            ):
                while isinstance(target, ast.Attribute | ast.Subscript):
                    target = target.value
                if isinstance(target, ast.Name):
                    yield target.id


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False
