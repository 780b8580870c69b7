"""Feedback goes to the student, so an exception's text must not carry a hidden input to it."""

import re

from labkit.checking.calling import Reply
from labkit.checking.judging import error_signature
from labkit.checking.recording import Case
from labkit.running.failure import known_name


def redacted(student_code: str, reply: Reply, case: Case) -> Reply:
    """Keep of an error only what is in the student's own code, or what a known mistake gives."""
    kept: Reply = {"error": known_name(reply["error"])}
    line, code, message = reply.get("line"), reply.get("code"), str(reply.get("message"))
    if type(line) is int and 0 < line < 10_000 and isinstance(code, str) and code in student_code:
        kept |= {"line": line, "code": code[:200]}
    for key in ("function", "stub"):
        if f"def {reply.get(key)}(" in student_code:
            kept[key] = str(reply.get(key))[:60]
    known = {form.error for forms in case.mistakes.values() for form in forms}
    missing = re.fullmatch(r"(?:name|No module named) '(\w{1,60})'(?: is not defined)?", message)
    if error_signature(reply) in known or (missing and missing[1] in student_code):
        kept["message"] = message
    return kept
