"""The paths that a piece of code or text names, as patterns such as `data/part*.csv`."""

import ast
import contextlib
import itertools
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

UNKNOWN = "\0"  # stands for a part of a path that only running the code would tell
_MOST_VALUES = 500
_TAKES_A_PATH = re.compile(r"(?i)path|dir|folder|root|walk|glob|load|read|open|file|data(?!frame)")
WRITES = re.compile(r"(?:^|\.)(?:print|(?:im)?(?:save|write)\w*|dump|tofile|\w+Writer|to_\w+)$")
RUNS_A_COMMAND = re.compile(r"(?:magic|system|getoutput|subprocess\.\w+)$")
_WRITE_MODE = re.compile(r"[wxa][bt+]*(?::\w+)?")
_OPENS = re.compile(r"(?:open|File|Store|memmap)$")
WRAPS_PYTHON = ("time", "timeit", "capture", "prun")
BUILDS_A_PATH = re.compile(r"(?:path\.join|Path|joinpath|glob|abspath|resolve|^str|\.format)$")
_ATTRIBUTE = re.compile(r"""\b(?:src|href|data)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def in_markdown(text: str) -> Iterator[str]:
    """Yield the targets of links and pictures, and what the code in the text names."""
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
    trees = [tree for source in sources for tree in parse_cell(source)]
    reader = PathReader([node for tree in trees for node in ast.walk(tree)])
    for tree in trees:
        yield from reader.named(tree, is_path=False)


def parse_cell(source: str) -> list[ast.Module]:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [ast.parse(TransformerManager().transform_cell(source))]
    # A stub need not be valid Python.
    lines = [line.strip() + " pass" * line.rstrip().endswith(":") for line in source.splitlines()]
    return [tree for line in lines for tree in parse_cell(line)] if len(lines) > 1 else []


def called_name(call: ast.Call) -> str:
    """Return the last two parts of a function's name, such as `path.join`."""
    match call.func:
        case ast.Attribute(value=ast.Name(id=owner) | ast.Attribute(attr=owner), attr=name):
            return f"{owner}.{name}"
        case ast.Attribute(attr=name):
            return f".{name}"
    return getattr(call.func, "id", "")


def binding_in(node: ast.AST) -> tuple[str, ast.expr] | None:
    """Return the variable that an assignment or a loop sets, and where its values come from."""
    match node:
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=value)
            | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            | ast.For(target=ast.Name(id=name), iter=value)
            | ast.comprehension(target=ast.Name(id=name), iter=value)
        ):
            return name, value
    return None


def _module(dotted: str) -> Iterator[str]:
    """Yield the files that `import a.b` may run."""
    for path in itertools.accumulate(dotted.split("."), "{}/{}".format):
        yield from (f"{path}.py", f"{path}/__init__.py")


class PathReader:
    """Works out paths from the strings and variables that they are built of."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self.bound: dict[str, list[ast.expr]] = defaultdict(list)
        self._read = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
        for node in nodes:
            if binding := binding_in(node):
                self.bound[binding[0]].append(binding[1])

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
                if name in self._read and self.values(value) != [UNKNOWN]:
                    yield from self._in_calls_within(value)
                else:
                    yield from self.named(value, bool(_TAKES_A_PATH.search(name)))
            case ast.Call() if not BUILDS_A_PATH.search(called_name(node)):
                yield from self._in_call(node)
            case ast.Subscript(value=value, slice=key):
                yield from self.named(value, is_path)
                yield from self._in_calls_within(key)
            case ast.expr() if (values := self.values(node)) != [UNKNOWN]:
                name = called_name(node) if isinstance(node, ast.Call) else getattr(node, "id", "")
                for text in values:
                    yield from as_patterns(text, is_path or bool(_TAKES_A_PATH.search(name)))
                yield from self._in_calls_within(node)
            case _:
                for child in ast.iter_child_nodes(node):
                    yield from self.named(child, False)

    def _in_calls_within(self, node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Call) and not BUILDS_A_PATH.search(called_name(node)):
            yield from self._in_call(node)
        else:
            for child in ast.iter_child_nodes(node):
                yield from self._in_calls_within(child)

    def _in_call(self, call: ast.Call) -> Iterator[str]:
        function = called_name(call)
        texts = [text for argument in call.args for text in self.values(argument)]
        if self.opens_to_write(call) or WRITES.search(function):
            # What the notebook writes is the instructor's result, and no input.
            for child in ast.iter_child_nodes(call):
                yield from self._in_calls_within(child)
        elif RUNS_A_COMMAND.search(function):
            yield from in_command(texts)
        elif function.endswith(("import_module", "__import__")):
            yield from (file for text in texts for file in _module(text))
        else:
            yield from self.named(call.func, False)
            is_path = _TAKES_A_PATH.search(function.split(".")[-1]) or function.startswith("path.")
            for argument in call.args:
                yield from self.named(argument, bool(is_path))
            for keyword in call.keywords:
                yield from self.named(keyword.value, bool(_TAKES_A_PATH.search(keyword.arg or "")))

    def opens_to_write(self, call: ast.Call) -> bool:
        given = [*call.args, *(one.value for one in call.keywords if one.arg == "mode")]
        modes = (text for one in given for text in self.values(one))
        return bool(_OPENS.search(called_name(call))) and any(map(_WRITE_MODE.fullmatch, modes))

    def values(self, node: ast.expr, seen: tuple[str, ...] = ()) -> list[str]:
        """Return each text that an expression may have."""

        def joined(parts: list[ast.expr], between: str) -> list[str]:
            choices = itertools.product(*(self.values(part, seen) for part in parts))
            return list(map(between.join, itertools.islice(choices, _MOST_VALUES)))

        found: list[str] = []
        match node:
            case ast.Constant(value=str(text)):
                found = [text]
            case ast.Name(id=name) if name not in seen:
                found = [t for one in self.bound[name] for t in self.values(one, (*seen, name))]
            case ast.List(elts=items) | ast.Tuple(elts=items):
                found = [text for item in items for text in self.values(item, seen)]
            case ast.FormattedValue(value=value):
                found = self.values(value, seen)
            case ast.JoinedStr(values=parts):
                found = joined(parts, "")
            case ast.BinOp(left=left, op=ast.Add() | ast.Div() as op, right=right):
                found = joined([left, right], "/" if isinstance(op, ast.Div) else "")
            case ast.BinOp(left=form, op=ast.Mod()) | ast.Call(ast.Attribute(form, "format")):
                found = [re.sub(r"%\d*[sd]|\{.*?\}", UNKNOWN, t) for t in self.values(form, seen)]
            case ast.Call(func=function, args=parts) if BUILDS_A_PATH.search(called_name(node)):
                if isinstance(function, ast.Attribute) and not function.attr.endswith("join"):
                    deep = [ast.Constant("**")] * (function.attr == "rglob")
                    parts = [function.value, *deep, *parts]
                found = joined(parts, "/")
        known = [text for text in dict.fromkeys(found) if text.strip(f"{UNKNOWN}/")]
        return known[:_MOST_VALUES] or [UNKNOWN]


def as_patterns(text: str, is_path: bool) -> Iterator[str]:
    if "<" in text or "](" in text:
        yield from in_markdown(text)
    # An unknown folder at the start is the notebook's own, as in `Path.cwd() / "a.csv"`.
    text = re.sub(rf"^(?:{UNKNOWN}+/|sqlite:///)+", "", text).replace("\\", "/")
    # f"{name}.pdf" does not name every PDF.
    if not re.fullmatch(rf"(?:\./)?[{UNKNOWN}\W_]*{UNKNOWN}[\W_]*(?:\.\w+)*", text):
        is_path |= "/" in text
        if is_path or "*" not in text:
            yield text.replace(UNKNOWN, "*") + "/" * is_path


def in_command(texts: list[str]) -> Iterator[str]:
    """A magic or a shell command names files by its words, or wraps Python, as `%time` does."""
    yield from in_code(texts[1:])
    quoted = re.findall(r""""([^"]*)"|'([^']*)'|#.*|([^\s;|<>]+)""", "\n".join(texts))
    command, *words = [*filter(None, map("".join, quoted))] or [""]
    if command in ("run", "load", "load_ext", "aimport") or "-m" in words:
        yield from (f"{word}.py" for word in words)
    if command not in (*WRAPS_PYTHON, "writefile", "echo"):
        for word in [command, *words]:
            yield from as_patterns(word, is_path=command not in ("pip", "conda", word))
