"""Write code as tokens that stay the same when names, comments or formatting change."""

import ast
import itertools
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence

from labkit.notebooks.statements import Statement

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (*_FUNCTIONS, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_COUNTED = (ast.stmt, ast.expr)
_NAMING_OTHERS = (ast.keyword, ast.alias)  # Their names were not chosen by the student.
_IGNORED_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "simple"}
_NAME_FIELDS = {"id", "name", "arg", "asname", "names"}


class CanonicalCode:
    """The `tokens` of some statements, and of the `helpers` that they use, directly or not.

    Each variable is numbered where it first appears. `size` counts the nodes of the syntax tree
    that are statements or expressions, and `statements` are all that were read.
    """

    def __init__(self, roots: Sequence[Statement], helpers: Mapping[str, Statement]) -> None:
        self.statements, self.size = list(roots), 0
        self.tokens: list[str] = []
        self._helpers, self._read, self._counter = helpers, set(roots), itertools.count()
        own = [*helpers, *(name for root in roots for name in root.binds)]
        scope: ChainMap[str, int | None] = ChainMap(dict.fromkeys(own))
        for statement in self.statements:  # The list grows as helpers are met.
            for node in statement.nodes:
                self._visit(node, scope)

    def _visit(self, node: ast.AST, scope: ChainMap[str, int | None]) -> None:
        match node:
            case ast.Expr(value=ast.Constant()) | ast.Pass() | ast.ImportFrom(module="__future__"):
                return
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                node = ast.Assign([target], value)
            case ast.Call(func=ast.Name(id=name), keywords=[_, *_]) if name in scope:
                # The keywords are the names of a helper's parameters.
                unnamed = [ast.keyword(None, keyword.value) for keyword in node.keywords]
                node = ast.Call(node.func, node.args, unnamed)
        self.size += isinstance(node, _COUNTED)
        self.tokens.append(type(node).__name__)
        inner = scope.new_child(dict.fromkeys(_bound(node))) if isinstance(node, _SCOPES) else scope
        for field, content in ast.iter_fields(node):
            if field in _IGNORED_FIELDS:
                continue
            is_name = field in _NAME_FIELDS and not isinstance(node, _NAMING_OTHERS)
            for part in content if isinstance(content, list) else [content]:
                if isinstance(part, ast.AST):
                    self._visit(part, inner)
                elif part and (is_name or field == "asname"):
                    self.tokens.append(self._numbered(part, scope))
                else:
                    self.tokens.append(hex(part) if type(part) is int else ascii(part))
            self.tokens.append(")")

    def _numbered(self, name: str, scope: ChainMap[str, int | None]) -> str:
        """A name that the student did not choose, such as `np` or `len`, stays as it is."""
        home = next((names for names in scope.maps if name in names), None)
        if home is None:
            return name
        if home[name] is None:
            home[name] = next(self._counter)
            helper = self._helpers.get(name) if home is scope.maps[-1] else None
            if helper and helper not in self._read:
                self._read.add(helper)
                self.statements.append(helper)
        return f"#{home[name]}"


def _bound(scope: ast.AST) -> Iterator[str]:
    """Yield the names that are local to a function or a comprehension."""
    pending = list(ast.iter_child_nodes(scope))
    while pending:
        match node := pending.pop():
            case ast.Name():
                if isinstance(node.ctx, ast.Store):
                    yield node.id
                continue
            case (
                ast.arg(arg=name)
                | ast.alias(asname=str(name))
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.ExceptHandler(name=str(name))
            ):
                yield name
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)
