"""Say where in the student's own code an exception came from."""

import ast
import functools
import inspect
import linecache
import textwrap
import traceback
from collections.abc import Callable
from types import CodeType
from typing import Any


def describe(error: BaseException, function: Callable[..., Any]) -> dict[str, Any]:
    """Name the error and the last line of the student's own that it passed through.

    An untouched stub is not the student's own. So an answer that is a stub has no line, and one
    that calls a stub has the line of that call.
    """
    reply: dict[str, Any] = {"error": type(error).__name__, "message": str(error)[:300]}
    home = getattr(inspect.unwrap(function), "__globals__", None)
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if frame.f_globals is home]
    if isinstance(error, NotImplementedError) and own and _is_stub(own[-1][0].f_code):
        reply["stub"] = own.pop()[0].f_code.co_name
    if own:
        (last,) = traceback.StackSummary.extract(iter(own[-1:]))
        # A comprehension or a lambda has a frame, but no name to look for.
        names = [frame.f_code.co_name for frame, _ in own if frame.f_code.co_name.isidentifier()]
        reply |= {"line": last.lineno, "code": last.line, "function": names[-1] if names else None}
    return reply


def _is_stub(code: CodeType) -> bool:
    """Tell whether a function does nothing but raise. Lines after the `raise` count as work."""
    if code.co_names != ("NotImplementedError",):
        return False
    # `inspect.getsource` would first look through every loaded module.
    return _starts_with_stub(*linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :])


@functools.lru_cache(maxsize=16)  # The same stub is met for each input.
def _starts_with_stub(*lines: str) -> bool:
    try:
        definition = ast.parse(textwrap.dedent("".join(inspect.getblock(list(lines))))).body[0]
    except (IndexError, SyntaxError):
        return True
    return sum(map(_does_something, getattr(definition, "body", []))) == 1


def _does_something(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return False
    return True
