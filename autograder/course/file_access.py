"""What a notebook's code does to files, in the order of a run. The code is only read."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto

from autograder.course.references import (
    BUILDS_A_PATH,
    RUNS_A_COMMAND,
    UNKNOWN,
    WRAPS_PYTHON,
    WRITES,
    PathReader,
    as_patterns,
    binding_in,
    called_name,
    in_command,
    parse_cell,
)

_WRITES_ITS_OWNER = re.compile(r"\.(?:write_text|write_bytes|touch)$")
_WRITES_ITS_TEXT = re.compile(r"(?:^|\.)(?:print|write|writelines|writerows?)$")
_WRITES_ITS_LAST = re.compile(r"shutil\.(?:copy\w*|move)$|os\.(?:rename|replace)$")
_LOOKS = re.compile(r"(?:^|\.)(?:exists|is_?file|getsize|stat|remove|unlink|makedirs|mkdir)$")
_ADDED_SUFFIXES = {"save": ".npy", "savez": ".npz", "savez_compressed": ".npz", "savefig": ".png"}
_REDIRECTION = re.compile(r""">+\s*["']?([^\s;|<>&"']+)["']?""")


class Access(Enum):
    READ = auto()
    WRITE = auto()
    LOOK = auto()  # needs no content, as when code asks whether a file exists


Step = tuple[Access, str]


def in_order(sources: Iterable[str], code_of: Callable[[str], list[str]]) -> Iterator[Step]:
    """Yield what cells do to files, in the order of a run. `code_of` reads a file that they run."""
    run = _Run(code_of)
    yield from run.cells(sources)
    yield from run.reads_of_uncalled()


class _Run(PathReader):
    """Follows code from top to bottom, and into a function or a module where it is used."""

    def __init__(self, code_of: Callable[[str], list[str]]) -> None:
        super().__init__([])
        self._code_of = code_of
        self._functions: dict[str, ast.FunctionDef] = {}
        self._active: list[ast.FunctionDef] = []
        self._followed: set[object] = set()

    def cells(self, sources: Iterable[str], is_imported: bool = False) -> Iterator[Step]:
        trees = (tree for source in sources for tree in parse_cell(source))
        for node in (node for tree in trees for node in tree.body):
            is_main = isinstance(node, ast.If) and "__name__ ==" in ast.unparse(node.test)
            if not (is_imported and is_main):
                yield from self._steps(node)

    def reads_of_uncalled(self) -> Iterator[Step]:
        for function in list(self._functions.values()):
            yield from (step for step in self._enter(function) if step[0] is Access.READ)

    def _steps(self, node: ast.AST) -> Iterator[Step]:
        match node:
            case ast.FunctionDef(name=name):
                self._functions[name] = node
            case ast.Import() | ast.ImportFrom():
                for file in self.named(node, is_path=False):
                    yield from self._run_file(file, is_imported=True)
            case _ if binding := binding_in(node):
                name, value = binding
                yield from self._steps(value)
                self.bound[name] = [*map(ast.Constant, self.values(value))]
                yield from self._each(getattr(node, "body", []))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                yield from self._each([*node.generators, *ast.iter_child_nodes(node)])
            case ast.Name(id=name) if name in self._functions:
                yield from self._enter(self._functions[name])  # Other code will call it.
            case ast.Call():
                yield from self._call(node)
            case _:
                yield from self._each(ast.iter_child_nodes(node))

    def _each(self, nodes: Iterable[ast.AST]) -> Iterator[Step]:
        for node in nodes:
            yield from self._steps(node)

    def _call(self, call: ast.Call) -> Iterator[Step]:
        function = called_name(call)
        owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        given = [*call.args, *(one.value for one in call.keywords)]
        yield from self._each([*owner, *given])
        if own := self._functions.get(function.split(".")[-1]):
            yield from self._enter(own, call)
            # `np.save` is not the notebook's `save`, although their names are the same.
            if not owner or self._is_module_or_method(owner[0], own):
                return
        if RUNS_A_COMMAND.search(function):
            yield from self._command([text for one in call.args for text in self.values(one)])
        elif _LOOKS.search(function):
            yield from self._paths(Access.LOOK, [*owner, *given])
        elif _WRITES_ITS_OWNER.search(function):
            yield from self._paths(Access.WRITE, owner)
        elif self.opens_to_write(call):
            yield from self._paths(Access.WRITE, [*owner, *given])
        elif _WRITES_ITS_LAST.search(function):
            yield from self._paths(Access.READ, given[:1])
            yield from self._paths(Access.WRITE, given[1:2])
        elif _WRITES_ITS_TEXT.search(function):
            # `wavfile.write` takes a path and data, and the `write` of a file only data.
            yield from self._paths(Access.WRITE, given[:-1][:1] if owner else [])
        elif WRITES.search(function):
            suffix = _ADDED_SUFFIXES.get(function.split(".")[-1], "")
            for access, path in self._paths(Access.WRITE, given):
                yield access, path if "." in path.split("/")[-1] else path + suffix
        elif not BUILDS_A_PATH.search(function):
            yield from self._paths(Access.READ, [*owner, *given])

    def _is_module_or_method(self, owner: ast.expr, function: ast.FunctionDef) -> bool:
        is_method = any(one.arg == "self" for one in function.args.args)
        return is_method or bool(self._code_of(f"{getattr(owner, 'id', '')}.py"))

    def _paths(self, access: Access, nodes: list[ast.expr]) -> Iterator[Step]:
        for text in (text for node in nodes for text in self.values(node)):
            for pattern in as_patterns(text, is_path=True):
                yield access, pattern if access is Access.READ else pattern.rstrip("/")

    def _enter(self, function: ast.FunctionDef, call: ast.Call | None = None) -> Iterator[Step]:
        spec = function.args
        names = [one.arg for one in (*spec.posonlyargs, *spec.args) if one.arg != "self"]
        given = dict(zip(reversed(names), reversed(spec.defaults), strict=False))
        given |= {k.arg: v for k, v in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if v}
        if call:
            given |= dict(zip(names, call.args, strict=False))
            given |= {one.arg: one.value for one in call.keywords if one.arg}
        values = {name: [UNKNOWN] for name in names} | {n: self.values(given[n]) for n in given}
        if function in self._active or (function, str(values)) in self._followed:
            return
        self._followed.add((function, str(values)))
        outer, self.bound = self.bound, self.bound.copy()
        self.bound.update({name: [*map(ast.Constant, texts)] for name, texts in values.items()})
        self._active.append(function)
        yield from self._each(function.body)
        self._active.pop()
        self.bound = outer

    def _command(self, texts: list[str]) -> Iterator[Step]:
        if texts[:1] in (["writefile"], ["file"]):
            yield from ((Access.WRITE, word) for line in texts[1:2] for word in line.split())
        elif texts and texts[0] in WRAPS_PYTHON:
            yield from self.cells(texts[1:])
        else:
            for pattern in in_command([_REDIRECTION.sub("", text) for text in texts]):
                yield Access.READ, pattern
                yield from self._run_file(pattern.rstrip("/"), is_imported=False)
            yield from ((Access.WRITE, path) for path in _REDIRECTION.findall("\n".join(texts)))

    def _run_file(self, name: str, is_imported: bool) -> Iterator[Step]:
        if name not in self._followed:
            self._followed.add(name)
            yield from self.cells(self._code_of(name), is_imported)
