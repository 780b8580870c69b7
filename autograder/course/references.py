"""The paths that a piece of code or text names, as patterns such as `data/part*.csv`."""

import ast
import contextlib
import itertools
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from urllib.parse import unquote, urlsplit

UNKNOWN = "\0"  # stands for a part of a path that only running the code would tell
_MOST_VALUES = 500
_TAKES_A_PATH = re.compile(r"(?i)path|dir|folder|root|walk|glob|load|read|open|file|data(?!frame)")
_WRITES = re.compile(r"(?:^|\.)(?:print|(?:im)?(?:save|write)\w*|dump|tofile|\w+Writer|to_\w+)$")
_RUNS_A_COMMAND = re.compile(r"(?:magic|system|getoutput|subprocess\.\w+)$")
_WRITE_MODE = re.compile(r"[wxa][bt+]*(?::\w+)?")
_OPENS = re.compile(r"(?:open|File|Store|memmap)$")
_WRITES_ITS_OWNER = re.compile(r"\.(?:write_text|write_bytes|touch)$")
_WRITES_ITS_TEXT = re.compile(r"(?:^|\.)(?:print|write|writelines|writerows?)$")
_WRITES_ITS_LAST = re.compile(r"shutil\.(?:copy\w*|move)$|os\.(?:rename|replace)$")
_LOOKS = re.compile(r"(?:^|\.)(?:exists|is_?file|getsize|stat|remove|unlink|makedirs|mkdir)$")
_ADDED_SUFFIXES = {"save": ".npy", "savez": ".npz", "savez_compressed": ".npz", "savefig": ".png"}
_WRAPS_PYTHON = ("time", "timeit", "capture", "prun")
_REDIRECTION = re.compile(r""">+\s*["']?([^\s;|<>&"']+)["']?""")
_BUILDS_A_PATH = re.compile(r"(?:path\.join|Path|joinpath|glob|abspath|resolve|^str|\.format)$")
_ATTRIBUTE = re.compile(r"""\b(?:src|href|data)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


class Access(Enum):
    READ = auto()
    WRITE = auto()
    LOOK = auto()  # needs no content, as when code asks whether a file exists


Step = tuple[Access, str]


def in_markdown(text: str) -> Iterator[str]:
    """Yield the targets of links and pictures, and what the code in the text names."""
    from markdown_it import MarkdownIt  # slow to import

    text = re.sub(r"(?s)<!--.*?-->", "", text)
    links = ["".join(quoted) for quoted in _ATTRIBUTE.findall(text)]
    for block in MarkdownIt().parse(text):
        for token in [block, *(block.children or [])]:
            links += [str(token.attrs[key]) for key in ("href", "src") if key in token.attrs]
            if token.type in ("fence", "code_block", "code_inline"):
                yield from in_code([token.content])
    for link in links:
        with contextlib.suppress(ValueError):
            if not (parts := urlsplit(link)).scheme:
                yield unquote(parts.path) + "/"


def in_code(sources: Iterable[str]) -> Iterator[str]:
    """Yield what the cells of one notebook name. Only a pattern that ends in / may be a folder."""
    trees = [tree for source in sources for tree in _parse(source)]
    reader = _Reader([node for tree in trees for node in ast.walk(tree)])
    for tree in trees:
        yield from reader.named(tree, is_path=False)


def in_order(sources: Iterable[str], code_of: Callable[[str], list[str]]) -> Iterator[Step]:
    """Yield what cells do to files, in the order of a run. `code_of` reads a file that they run."""
    run = _Run(code_of)
    yield from run.cells(sources)
    yield from run.reads_of_uncalled()


def _parse(source: str) -> list[ast.Module]:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [ast.parse(TransformerManager().transform_cell(source))]
    # A stub need not be valid Python.
    lines = [line.strip() + " pass" * line.rstrip().endswith(":") for line in source.splitlines()]
    return [tree for line in lines for tree in _parse(line)] if len(lines) > 1 else []


def _called(call: ast.Call) -> str:
    """Return the last two parts of a function's name, such as `path.join`."""
    match call.func:
        case ast.Attribute(value=ast.Name(id=owner) | ast.Attribute(attr=owner), attr=name):
            return f"{owner}.{name}"
        case ast.Attribute(attr=name):
            return f".{name}"
    return getattr(call.func, "id", "")


def _module(dotted: str) -> Iterator[str]:
    """Yield the files that `import a.b` may run."""
    for path in itertools.accumulate(dotted.split("."), "{}/{}".format):
        yield from (f"{path}.py", f"{path}/__init__.py")


class _Reader:
    """Works out paths from the strings and variables that they are built of."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self._bound: dict[str, list[ast.expr]] = defaultdict(list)
        self._read = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
        for node in nodes:
            match node:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                    | ast.For(target=ast.Name(id=name), iter=value)
                    | ast.comprehension(target=ast.Name(id=name), iter=value)
                ):
                    self._bound[name].append(value)

    def named(self, node: ast.AST, is_path: bool) -> Iterator[str]:
        """A folder or a pattern counts only where a path is expected: "data" is also a word."""
        match node:
            case ast.Import(names=aliases):
                yield from (file for alias in aliases for file in _module(alias.name))
            case ast.ImportFrom(module=module, names=aliases, level=level):
                for alias in aliases:
                    dotted = ".".join(filter(None, [module, alias.name]))
                    yield from ("../" * (level - 1) + file for file in _module(dotted))
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                # A variable that is read counts where it is read, perhaps as part of a longer path.
                if name in self._read and self._values(value) != [UNKNOWN]:
                    yield from self._in_calls_within(value)
                else:
                    yield from self.named(value, bool(_TAKES_A_PATH.search(name)))
            case ast.Call() if not _BUILDS_A_PATH.search(_called(node)):
                yield from self._in_call(node)
            case ast.Subscript(value=value, slice=key):
                yield from self.named(value, is_path)
                yield from self._in_calls_within(key)
            case ast.expr() if (values := self._values(node)) != [UNKNOWN]:
                name = _called(node) if isinstance(node, ast.Call) else getattr(node, "id", "")
                for text in values:
                    yield from _as_patterns(text, is_path or bool(_TAKES_A_PATH.search(name)))
                yield from self._in_calls_within(node)
            case _:
                for child in ast.iter_child_nodes(node):
                    yield from self.named(child, False)

    def _in_calls_within(self, node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Call) and not _BUILDS_A_PATH.search(_called(node)):
            yield from self._in_call(node)
        else:
            for child in ast.iter_child_nodes(node):
                yield from self._in_calls_within(child)

    def _in_call(self, call: ast.Call) -> Iterator[str]:
        function = _called(call)
        texts = [text for argument in call.args for text in self._values(argument)]
        if self._opens_to_write(call) or _WRITES.search(function):
            # What the notebook writes is the instructor's result, and no input.
            for child in ast.iter_child_nodes(call):
                yield from self._in_calls_within(child)
        elif _RUNS_A_COMMAND.search(function):
            yield from _in_command(texts)
        elif function.endswith(("import_module", "__import__")):
            yield from (file for text in texts for file in _module(text))
        else:
            yield from self.named(call.func, False)
            is_path = _TAKES_A_PATH.search(function.split(".")[-1]) or function.startswith("path.")
            for argument in call.args:
                yield from self.named(argument, bool(is_path))
            for keyword in call.keywords:
                yield from self.named(keyword.value, bool(_TAKES_A_PATH.search(keyword.arg or "")))

    def _opens_to_write(self, call: ast.Call) -> bool:
        given = [*call.args, *(one.value for one in call.keywords if one.arg == "mode")]
        modes = (text for one in given for text in self._values(one))
        return bool(_OPENS.search(_called(call))) and any(map(_WRITE_MODE.fullmatch, modes))

    def _values(self, node: ast.expr, seen: tuple[str, ...] = ()) -> list[str]:
        """Return each text that an expression may have."""

        def joined(parts: list[ast.expr], between: str) -> list[str]:
            choices = itertools.product(*(self._values(part, seen) for part in parts))
            return list(map(between.join, itertools.islice(choices, _MOST_VALUES)))

        found: list[str] = []
        match node:
            case ast.Constant(value=str(text)):
                found = [text]
            case ast.Name(id=name) if name not in seen:
                found = [t for one in self._bound[name] for t in self._values(one, (*seen, name))]
            case ast.List(elts=items) | ast.Tuple(elts=items):
                found = [text for item in items for text in self._values(item, seen)]
            case ast.FormattedValue(value=value):
                found = self._values(value, seen)
            case ast.JoinedStr(values=parts):
                found = joined(parts, "")
            case ast.BinOp(left=left, op=ast.Add() | ast.Div() as op, right=right):
                found = joined([left, right], "/" if isinstance(op, ast.Div) else "")
            case ast.BinOp(left=form, op=ast.Mod()) | ast.Call(ast.Attribute(form, "format")):
                found = [re.sub(r"%\d*[sd]|\{.*?\}", UNKNOWN, t) for t in self._values(form, seen)]
            case ast.Call(func=function, args=parts) if _BUILDS_A_PATH.search(_called(node)):
                if isinstance(function, ast.Attribute) and not function.attr.endswith("join"):
                    deep = [ast.Constant("**")] * (function.attr == "rglob")
                    parts = [function.value, *deep, *parts]
                found = joined(parts, "/")
        known = [text for text in dict.fromkeys(found) if text.strip(f"{UNKNOWN}/")]
        return known[:_MOST_VALUES] or [UNKNOWN]


class _Run(_Reader):
    """Follows code from top to bottom, and into a function or a module where it is used."""

    def __init__(self, code_of: Callable[[str], list[str]]) -> None:
        super().__init__([])
        self._code_of = code_of
        self._functions: dict[str, ast.FunctionDef] = {}
        self._active: list[ast.FunctionDef] = []
        self._followed: set[object] = set()

    def cells(self, sources: Iterable[str], is_imported: bool = False) -> Iterator[Step]:
        for node in (node for source in sources for tree in _parse(source) for node in tree.body):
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
                for file in self.named(node, False):
                    yield from self._run_file(file, is_imported=True)
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                | ast.For(target=ast.Name(id=name), iter=value)
                | ast.comprehension(target=ast.Name(id=name), iter=value)
            ):
                yield from self._steps(value)
                self._bound[name] = [*map(ast.Constant, self._values(value))]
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
        function = _called(call)
        owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        given = [*call.args, *(one.value for one in call.keywords)]
        yield from self._each([*owner, *given])
        if own := self._functions.get(function.split(".")[-1]):
            yield from self._enter(own, call)
            # `np.save` is not the notebook's `save`, although their names are the same.
            if not owner or self._is_module_or_method(owner[0], own):
                return
        if _RUNS_A_COMMAND.search(function):
            yield from self._command([text for one in call.args for text in self._values(one)])
        elif _LOOKS.search(function):
            yield from self._paths(Access.LOOK, [*owner, *given])
        elif _WRITES_ITS_OWNER.search(function):
            yield from self._paths(Access.WRITE, owner)
        elif self._opens_to_write(call):
            yield from self._paths(Access.WRITE, [*owner, *given])
        elif _WRITES_ITS_LAST.search(function):
            yield from self._paths(Access.READ, given[:1])
            yield from self._paths(Access.WRITE, given[1:2])
        elif _WRITES_ITS_TEXT.search(function):
            # `wavfile.write` takes a path and data, and the `write` of a file only data.
            yield from self._paths(Access.WRITE, given[:-1][:1] if owner else [])
        elif _WRITES.search(function):
            suffix = _ADDED_SUFFIXES.get(function.split(".")[-1], "")
            for access, path in self._paths(Access.WRITE, given):
                yield access, path if "." in path.split("/")[-1] else path + suffix
        elif not _BUILDS_A_PATH.search(function):
            yield from self._paths(Access.READ, [*owner, *given])

    def _is_module_or_method(self, owner: ast.expr, function: ast.FunctionDef) -> bool:
        is_method = any(one.arg == "self" for one in function.args.args)
        return is_method or bool(self._code_of(f"{getattr(owner, 'id', '')}.py"))

    def _paths(self, access: Access, nodes: list[ast.expr]) -> Iterator[Step]:
        for text in (text for node in nodes for text in self._values(node)):
            for pattern in _as_patterns(text, is_path=True):
                yield access, pattern if access is Access.READ else pattern.rstrip("/")

    def _enter(self, function: ast.FunctionDef, call: ast.Call | None = None) -> Iterator[Step]:
        spec = function.args
        names = [one.arg for one in (*spec.posonlyargs, *spec.args) if one.arg != "self"]
        given = dict(zip(reversed(names), reversed(spec.defaults), strict=False))
        given |= {k.arg: v for k, v in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if v}
        if call:
            given |= dict(zip(names, call.args, strict=False))
            given |= {one.arg: one.value for one in call.keywords if one.arg}
        values = {name: [UNKNOWN] for name in names} | {n: self._values(given[n]) for n in given}
        if function in self._active or (function, str(values)) in self._followed:
            return
        self._followed.add((function, str(values)))
        outer, self._bound = self._bound, self._bound.copy()
        self._bound.update({name: [*map(ast.Constant, texts)] for name, texts in values.items()})
        self._active.append(function)
        yield from self._each(function.body)
        self._active.pop()
        self._bound = outer

    def _command(self, texts: list[str]) -> Iterator[Step]:
        if texts[:1] in (["writefile"], ["file"]):
            yield from ((Access.WRITE, word) for line in texts[1:2] for word in line.split())
        elif texts and texts[0] in _WRAPS_PYTHON:
            yield from self.cells(texts[1:])
        else:
            for pattern in _in_command([_REDIRECTION.sub("", text) for text in texts]):
                yield Access.READ, pattern
                yield from self._run_file(pattern.rstrip("/"), is_imported=False)
            yield from ((Access.WRITE, path) for path in _REDIRECTION.findall("\n".join(texts)))

    def _run_file(self, name: str, is_imported: bool) -> Iterator[Step]:
        if name not in self._followed:
            self._followed.add(name)
            yield from self.cells(self._code_of(name), is_imported)


def _as_patterns(text: str, is_path: bool) -> Iterator[str]:
    if "<" in text or "](" in text:
        yield from in_markdown(text)
    # An unknown folder at the start is the notebook's own, as in `Path.cwd() / "a.csv"`.
    text = re.sub(rf"^(?:{UNKNOWN}+/|sqlite:///)+", "", text).replace("\\", "/")
    # f"{name}.pdf" does not name every PDF.
    if not re.fullmatch(rf"(?:\./)?[{UNKNOWN}\W_]*{UNKNOWN}[\W_]*(?:\.\w+)*", text):
        is_path |= "/" in text
        if is_path or "*" not in text:
            yield text.replace(UNKNOWN, "*") + "/" * is_path


def _in_command(texts: list[str]) -> Iterator[str]:
    """A magic or a shell command names files by its words, or wraps Python, as `%time` does."""
    yield from in_code(texts[1:])
    quoted = re.findall(r""""([^"]*)"|'([^']*)'|#.*|([^\s;|<>]+)""", "\n".join(texts))
    command, *words = [*filter(None, map("".join, quoted))] or [""]
    if command in ("run", "load", "load_ext", "aimport") or "-m" in words:
        yield from (f"{word}.py" for word in words)
    if command not in (*_WRAPS_PYTHON, "writefile", "echo"):
        for word in [command, *words]:
            yield from _as_patterns(word, is_path=command not in ("pip", "conda", word))
