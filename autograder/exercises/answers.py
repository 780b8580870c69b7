"""Turn a spec's function into the source of an answer cell that stands on its own."""

import ast
import copy
import importlib
import inspect
import re
import textwrap
import tokenize
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from autograder.course.errors import UserError
from autograder.exercises.spec import is_private
from labkit.notebooks.statements import Statement, split_statements

# The setup cell of every assignment defines these.
PROVIDED = {"np", "Matrix", "Vector", "Labels", "Mask"}
_PREFIXED = re.compile(r"\bsolutions\.(\w+)")


def answer_cell(function: Callable[..., Any]) -> str:
    """Return the function, with its body and all that it borrows between nbgrader's markers."""
    file, whole = _find(function, keep_decorators=True)
    head, indent, body = _sections(whole)
    # Students need what the signature names, such as a type or a default value.
    given = file.borrowed(Statement(f"{head}{indent}pass").needs, whole)
    if helpers := [text for text in given if re.match(r"def |@.*\ndef ", text)]:
        raise UserError(
            f"{file.path}: the signature of {whole.function} names {Statement(helpers[0]).function}"
            ", so students would get its source. Use it only in the body."
        )
    hidden = [text for text in file.borrowed(_needs(whole), whole) if text not in given]
    local = inspect.unwrap(function).__code__
    bound = {name for text in hidden for name in Statement(text).binds}
    if both := bound & {*local.co_varnames, *local.co_cellvars}:
        raise UserError(
            f"{file.path}: {min(both)} is both a variable of {whole.function} and a name that "
            "its helpers use. They are copied into the function, so rename one."
        )
    above = "".join(f"{text}\n" for text in given) + "\n\n" * bool(given)
    inside = _nested(hidden, indent, body)
    return f"{above}{head}{indent}### BEGIN SOLUTION\n{inside}{indent}### END SOLUTION"


def standalone(function: Callable[..., Any], name: str) -> str:
    """Return a reference or a known mistake as a student might have typed it, under `name`."""
    file, whole = _find(function, keep_decorators=False)
    head, indent, body = _sections(whole)
    inside = _nested(file.borrowed(_needs(whole), whole), indent, body)
    # A mistake's signature may name types that the notebook does not define.
    future = "from __future__ import annotations\n\n"
    return f"{future}{head.replace(function.__name__, name, 1)}{inside}"


class _File:
    """The top-level statements of a module or of a file of specs."""

    def __init__(self, path: str, keep_decorators: bool) -> None:
        self.path, self._keep_decorators = path, keep_decorators
        with tokenize.open(path) as file:
            found = [part for one in split_statements(file.read()) for part in one.parts]
        self.statements = [self._trimmed(one) for one in found if one.nodes]

    def borrowed(self, names: Iterable[str], user: Statement | None = None) -> list[str]:
        """Return the source of each import, constant and function behind these names, in order."""
        pending, seen = set(names), set()
        chosen: dict[int, list[str]] = {}
        while pending:
            seen.add(name := min(pending))
            for index, statement in self._setting(name):
                if statement != user:
                    chosen.setdefault(index, []).extend(self._copied(statement))
                    pending |= _needs(statement)
            pending -= seen
        return list(dict.fromkeys(text for index in sorted(chosen) for text in chosen[index]))

    def _setting(self, name: str) -> list[tuple[int, Statement]]:
        """Return the statements that give a name its value. `solutions.f` counts as an import."""
        if prefixed := _PREFIXED.fullmatch(name):
            return [(-1, Statement(f"from solutions import {prefixed[1]}"))]
        found = [(i, one) for i, one in enumerate(self.statements) if name in one.changes]
        imports = [(i, one) for i, one in found if _is_import(one)]
        if imports:
            return [] if name in {*PROVIDED, "solutions"} else imports
        return found or [
            (index, Statement(f"from {node.module} import {name}"))
            for index, one in enumerate(self.statements)
            if isinstance(node := one.nodes[0], ast.ImportFrom) and node.names[0].name == "*"
            if hasattr(importlib.import_module(node.module or ""), name)
        ]

    def _copied(self, statement: Statement) -> Iterator[str]:
        match statement.nodes[0]:
            case ast.ImportFrom(module=str(origin), names=[alias]) if is_private(origin):
                home = inspect.getfile(importlib.import_module(origin))
                yield from _File(home, self._keep_decorators).borrowed([alias.name])
                if alias.asname:
                    yield f"{alias.asname} = {alias.name}"
            case ast.FunctionDef() as node if ast.get_docstring(node) and node.body[1:]:
                # Its docstring may be public, in the stub of another exercise.
                bare = copy.copy(node)
                bare.body = node.body[1:]
                yield ast.unparse(bare)
            case node:
                # Written again from its tree, so that indenting it cannot change a long string.
                yield ast.unparse(node)

    def _trimmed(self, statement: Statement) -> Statement:
        """Drop the comments above a function, which may say more than students should read."""
        if not isinstance(node := statement.nodes[0], ast.FunctionDef):
            return statement
        first = (
            node.decorator_list[0] if self._keep_decorators and node.decorator_list else node
        ).lineno
        return Statement("\n".join(statement.text.split("\n")[first - 1 : node.end_lineno]))


def _find(function: Callable[..., Any], keep_decorators: bool) -> tuple[_File, Statement]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code and code.co_qualname == function.__name__:
        file = _File(code.co_filename, keep_decorators)
        for statement in reversed(file.statements):
            if statement.function == function.__name__:
                return file, statement
    raise UserError(
        f"{function.__name__} cannot become an answer cell. Write it with `def`, under that name, "
        f"at the top level of {code.co_filename if code else 'its spec'}."
    )


def _sections(function: Statement) -> tuple[str, str, str]:
    """Return the signature with the docstring, the indentation, and the body with its comments."""
    node = function.nodes[0]
    assert isinstance(node, ast.FunctionDef)
    lines = [f"{line}\n" for line in function.text.split("\n")]
    has_docstring = ast.get_docstring(node) is not None and len(node.body) > 1
    first = node.body[has_docstring]
    start = [*getattr(first, "decorator_list", []), first][0].lineno - 1
    indent = lines[start][: first.col_offset]
    if indent.strip():  # The body starts on a line that students would get.
        return _sections(Statement(ast.unparse(node)))
    earliest = (node.body[0].end_lineno or 0) if has_docstring else 0
    while start > earliest and lines[start - 1].strip()[:1] in "#":
        start -= 1
    return "".join(lines[:start]), indent, "".join(lines[start:])


def _nested(borrowed: list[str], indent: str, body: str) -> str:
    above = textwrap.indent("".join(f"{text}\n\n" for text in borrowed), indent)
    return _PREFIXED.sub(r"\1", above + body)


def _needs(statement: Statement) -> set[str]:
    prefixed = _PREFIXED.finditer(statement.code) if "solutions" in statement.needs else ()
    return {*statement.needs, *(found[0] for found in prefixed)}


def _is_import(statement: Statement) -> bool:
    return isinstance(statement.nodes[0], ast.Import | ast.ImportFrom)
