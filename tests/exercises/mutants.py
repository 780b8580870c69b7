"""Automatic mutants of a reference answer: operators, constants, axes, transposes and slices."""

import ast
import copy

import numpy as np

from autograder.exercises.answers import PROVIDED, answer_cell

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
NAMES = {"sum": "mean", "mean": "sum", "argmin": "argmax", "maximum": "minimum", "min": "max"}
NAMES |= {"max": "min", "any": "all", "all": "any", "std": "var", "nanmean": "nansum"}
NAMES |= {"standard_normal": "random"}


def _changed(node, **fields):
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def _variants(node):
    match node:
        case ast.BinOp() | ast.AugAssign():
            yield from (_changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
        case ast.Compare(ops=[op]):
            yield from (_changed(node, ops=[new()]) for new in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand) | ast.Attribute(attr="T", value=operand):
            yield operand
        case ast.Attribute(attr=name) if name in NAMES:
            yield _changed(node, attr=NAMES[name])
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Call(keywords=keywords) if any(word.arg == "axis" for word in keywords):
            yield _changed(node, keywords=[word for word in keywords if word.arg != "axis"])
        case ast.Slice():
            yield _changed(node, lower=ast.Constant(1))
            if node.upper:
                yield ast.Slice(lower=ast.UnaryOp(ast.USub(), node.upper))
                yield _changed(node, upper=ast.BinOp(node.upper, ast.Add(), ast.Constant(1)))


def _mutated(node):
    """Yield each tree that differs from `node` in one place, outside annotations."""
    yield from _variants(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST) and field not in ("annotation", "returns"):
            yield from (_changed(node, **{field: new}) for new in _mutated(value))
        elif isinstance(value, list):
            for i, item in enumerate(value):
                for new in _mutated(item) if isinstance(item, ast.AST) else ():
                    yield _changed(node, **{field: [*value[:i], new, *value[i + 1 :]]})


def mutants(reference):
    """Yield each mutant as its changed line and the function."""
    tree = ast.parse(answer_cell(reference))
    before = ast.unparse(tree).splitlines()
    for mutant in _mutated(tree):
        source = ast.unparse(mutant)
        lines = [new for old, new in zip(before, source.splitlines(), strict=True) if old != new]
        if lines:
            namespace = dict.fromkeys(PROVIDED, np.ndarray) | {"np": np}
            exec(source, namespace)
            yield lines[0].strip(), namespace[reference.__name__]
