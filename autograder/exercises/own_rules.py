"""Copy a course's own `Rule` classes, with all that they need, out of its specs for a handout."""

import ast
import importlib
import symtable
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course.errors import UserError
from autograder.exercises.spec import Exercise, is_private
from labkit.checking.calling import call_unwatched
from labkit.checking.judging import judge
from labkit.checking.recording import Recording, load
from labkit.checking.rules.base import Rule
from labkit.checking.verdict import Verdict

# With this line, a name that stands only in an annotation is not needed.
_FUTURE = "from __future__ import annotations\n"


def own_rules(recordings: Iterable[Recording]) -> set[type[Rule]]:
    """Return the kinds of rule in the recordings that `labkit` does not have."""
    cases = [case for recording in recordings for case in recording.cases]
    forms = [
        form for case in cases for some in [[case.right], *case.mistakes.values()] for form in some
    ]
    kinds = {type(rule) for form in forms for rules in form.rules.values() for rule in rules}
    return {kind for kind in kinds if not kind.__module__.startswith("labkit.")}


def rules_source(kinds: set[type[Rule]], folder: Path, exercises: Iterable[Exercise]) -> str:
    """Return a module that defines these classes, and holds no reference and no known mistake."""
    functions = [f for e in exercises for f in [e.reference, *(m.function for m in e.mistakes)]]
    secret = {getattr(function, "__name__", "") for function in functions}
    specs = [_Spec(file, secret) for file in sorted(folder.glob("*.py"))]
    wanted: dict[_Spec, list[str]] = defaultdict(list)
    for name in sorted(kind.__name__ for kind in kinds):
        homes = [spec for spec in specs if name in spec.classes]
        if len(homes) != 1 or any(name in vars(module) for module in _kit_modules()):
            raise UserError(
                f"Define the rule {name} once, at the top level of a file in {folder}, "
                "under a name that labkit does not use."
            )
        wanted[homes[0]].append(name)
    # Each file keeps a namespace of its own, so that two helpers may have the same name.
    parts = [spec.extract(names) for spec, names in wanted.items()]
    if len(parts) > 1:
        parts = [f"exec({_FUTURE + part!r}, {{'__name__': __name__}})" for part in parts]
    return (
        "\n".join(['"""The rules that this course adds to `check`."""\n', _FUTURE, *parts]) + "\n"
    )


def try_rules(source: str, checks: bytes, exercises: Iterable[Exercise]) -> None:
    """Run the handout's checks on the references, with the copied rules."""
    try:
        exec(source, {"__name__": __name__})
        recordings = load(checks)
        verdicts = [_judge_reference(recordings[one.name], one) for one in exercises]
        problems = [str(verdict) for verdict in verdicts if verdict.credit < 1]
    except Exception as error:
        problems = [repr(error)]
    if problems:
        raise UserError(
            f"With the course's own rules, the handout's `check` fails a right answer: "
            f"{problems[0]}\nA rule may use only its fields and the top-level names of its file."
        )


def _judge_reference(recording: Recording, exercise: Exercise) -> Verdict:
    reference = exercise.reference
    return judge(recording, lambda case: call_unwatched(reference, case.arguments, case.repeat))


def _kit_modules() -> list[object]:
    return [module for name, module in sys.modules.items() if name.startswith("labkit.checking.")]


class _Spec:
    """One file of specs, as top-level statements and the names that each one sets."""

    def __init__(self, file: Path, secret: set[str]) -> None:
        tree = ast.parse(file.read_bytes())
        self._file, self._secret = file, secret | set(_references(tree))
        self._body = [part for node in tree.body for part in _apart(node)]
        self.classes = {node.name for node in self._body if isinstance(node, ast.ClassDef)}

    def extract(self, classes: list[str]) -> str:
        texts: dict[int, str] = {}
        # A dataclass looks `ClassVar` up, although it stands only in annotations.
        pending = [(name, rule) for rule in classes for name in ("ClassVar", rule)]
        while pending:
            name, rule = pending.pop()
            for index, node in enumerate(self._body):
                if index not in texts and _sets(node) & {name, "*"}:
                    texts[index] = self._text(node, rule)
                    pending += [(needed, rule) for needed in _reads(texts[index])]
        return "\n\n".join(texts[index] for index in sorted(texts))

    def _text(self, node: ast.stmt, rule: str) -> str:
        """Return a statement without its comments, which may say more than students should read."""
        match node:
            case ast.ImportFrom(module=str(origin), names=[alias]) if is_private(origin):
                value = getattr(importlib.import_module(origin), alias.name, None)
                home = getattr(value, "__module__", "")
                if home.startswith("labkit."):
                    return ast.unparse(ast.ImportFrom(home, [alias], 0))
                carried = f"{origin}.{alias.name}"
            case ast.Import(names=[alias]) if is_private(alias.name):
                carried = alias.name
            case _:
                carried = min(_sets(node) & self._secret, default="")
        if carried:
            raise UserError(
                f"{self._file}: the rule {rule} needs {carried}, which students must not get. "
                "Its source goes in the handout, so give it the expected values in a field."
            )
        return ast.unparse(node)


def _references(tree: ast.Module) -> Iterator[str]:
    """Yield the reference of each exercise in a file, also those of other assignments."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Exercise"):
            named = [keyword.value for keyword in node.keywords if keyword.arg == "reference"]
            yield from map(ast.unparse, [*node.args[:1], *named])


def _apart(node: ast.stmt) -> list[ast.stmt]:
    """Split an import into one for each name."""
    if isinstance(node, ast.ImportFrom):
        names = [] if node.module == "__future__" else node.names
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in names]
    return [ast.Import([alias]) for alias in node.names] if isinstance(node, ast.Import) else [node]


def _sets(node: ast.stmt) -> set[str]:
    match node:
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            return {"*"}
        case (
            ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))])
            | ast.Expr(
                value=ast.Call(
                    func=ast.Attribute(value=ast.Name(id=name), attr="append" | "update")
                )
            )
        ):
            return {name}
    symbols = symtable.symtable(ast.unparse(node), "spec", "exec").get_symbols()
    return {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}


def _reads(text: str) -> Iterator[str]:
    tables = [symtable.symtable(_FUTURE + text, "spec", "exec")]
    for table in tables:
        tables += table.get_children()
        # A class may read a global and set the same name, as in `LIMIT = LIMIT`.
        is_function = isinstance(table, symtable.Function)
        for symbol in table.get_symbols():
            if symbol.is_referenced() and (symbol.is_global() or not is_function):
                yield symbol.get_name()
