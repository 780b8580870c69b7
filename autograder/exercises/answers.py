"""Turn a function of `solutions` into the source of an answer cell that stands on its own."""

import ast
import functools
import importlib
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import solutions

INDENT = " " * 4
# The setup cell of every assignment defines these.
PROVIDED = {"np", "Matrix", "Vector", "Labels", "Mask"}


def answer_cell(function: Callable[..., Any]) -> str:
    """Return the function, with its body and all that it borrows between nbgrader's markers."""
    head, body = _head_and_body(function)
    return f"{head}{INDENT}### BEGIN SOLUTION\n{body}{INDENT}### END SOLUTION"


def standalone(function: Callable[..., Any], name: str) -> str:
    """Return a reference or a known mistake as a student might have typed it, under `name`."""
    head, body = _head_and_body(function)
    # A mistake's signature may name types that the notebook does not define.
    return f"from __future__ import annotations\n\n{head.replace(function.__name__, name, 1)}{body}"


def _head_and_body(function: Callable[..., Any]) -> tuple[str, str]:
    module = importlib.import_module(function.__module__)
    node = _top_level(module)[function.__name__]
    assert isinstance(node, ast.FunctionDef)
    signature, docstring, body = _sections(module, node)
    borrowed = textwrap.indent("".join(dict.fromkeys(_borrowed(module, node))), INDENT)
    return signature + docstring, re.sub(r"\bsolutions\.(?=\w)", "", borrowed + body)


def _borrowed(module: ModuleType, user: ast.stmt) -> Iterator[str]:
    """Yield the source of each import, constant and function that a statement needs."""
    for name in _free_names(user):
        if name in _top_level(module) and name not in PROVIDED | {"solutions"}:
            yield from _definition(module, name)
    for node in _nodes(user):
        match node:
            case ast.Attribute(value=ast.Name(id="solutions"), attr=name):
                yield from _definition(solutions, name)


def _definition(module: ModuleType, name: str) -> Iterator[str]:
    match node := _top_level(module)[name]:
        case ast.ImportFrom(module=str(origin)) if origin.startswith(("solutions", "autograder")):
            yield from _definition(importlib.import_module(origin), name)
        case ast.FunctionDef():
            yield from _borrowed(module, node)
            signature, _, body = _sections(module, node)
            yield f"{signature}{body}\n"
        case _:
            yield from _borrowed(module, node)
            yield "".join(_lines(module)[node.lineno - 1 : node.end_lineno]) + "\n"


def _sections(module: ModuleType, node: ast.FunctionDef) -> tuple[str, str, str]:
    """Return the signature, the docstring and the body, with their comments."""
    lines, first = _lines(module), node.body[0]
    body_start = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
    return (
        "".join(lines[node.lineno - 1 : first.lineno - 1]),
        "".join(lines[first.lineno - 1 : body_start]),
        "".join(lines[body_start : node.end_lineno]),
    )


def _nodes(statement: ast.stmt) -> list[ast.AST]:
    """Return the parts of a statement. Of a function, those of its body and its defaults."""
    if isinstance(statement, ast.FunctionDef):
        return [node for part in [statement.args, *statement.body] for node in ast.walk(part)]
    return list(ast.walk(statement))


def _free_names(statement: ast.stmt) -> list[str]:
    nodes = _nodes(statement)
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return [node.id for node in names if node.id not in local | {getattr(statement, "name", "")}]


@functools.cache
def _lines(module: ModuleType) -> list[str]:
    return inspect.getsource(module).splitlines(keepends=True)


@functools.cache
def _top_level(module: ModuleType) -> dict[str, ast.stmt]:
    """Map each name that the module binds to the statement that binds it."""
    bound: dict[str, ast.stmt] = {}
    for node in ast.parse("".join(_lines(module))).body:
        match node:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                bound[name] = node
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                bound |= {(one.asname or one.name).partition(".")[0]: node for one in aliases}
    return bound
