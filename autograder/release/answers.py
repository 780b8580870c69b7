"""Turn a function of `solutions` into the source of an answer cell that stands on its own."""

import ast
import functools
import importlib
import inspect
import textwrap
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

INDENT = " " * 4
# The setup cell of every assignment defines these.
PROVIDED = {"np", "Matrix", "Vector", "Labels", "Mask"}


def answer_cell(function: Callable[..., Any]) -> str:
    """Return the function, with its body and all that it borrows between nbgrader's markers."""
    module = importlib.import_module(function.__module__)
    node = _top_level(module)[function.__name__]
    assert isinstance(node, ast.FunctionDef)
    signature, docstring, body = _sections(module, node)
    borrowed = "".join(dict.fromkeys(_borrowed(module, node)))
    solution = textwrap.indent(borrowed, INDENT) + body
    marked = f"{INDENT}### BEGIN SOLUTION\n{solution}{INDENT}### END SOLUTION"
    return signature + docstring + marked


def _borrowed(module: ModuleType, function: ast.FunctionDef) -> Iterator[str]:
    """Yield the source of each import, constant and function that `function` needs."""
    for name in _free_names(function):
        if name in _top_level(module) and name not in PROVIDED:
            yield from _definition(module, name)


def _definition(module: ModuleType, name: str) -> Iterator[str]:
    match node := _top_level(module)[name]:
        case ast.ImportFrom(module=str(origin)) if origin.startswith("solutions"):
            yield from _definition(importlib.import_module(origin), name)
        case ast.FunctionDef():
            yield from _borrowed(module, node)
            signature, _, body = _sections(module, node)
            yield f"{signature}{body}\n"
        case _:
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


def _free_names(function: ast.FunctionDef) -> list[str]:
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return [node.id for node in names if node.id not in local | {function.name}]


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
