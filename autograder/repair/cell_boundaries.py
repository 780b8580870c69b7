"""Undo what splitting, merging and retyping cells did to the code in them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from autograder.repair.draft import Draft, Piece
from autograder.repair.matching import is_anonymous_answer
from autograder.repair.template import Kind, Slot, Template
from labkit.notebooks.statements import Statement, join_statements

_FENCED = re.compile(r"^[ \t]*+```.*\n((?:(?![ \t]*+```).*\n)*+)[ \t]*+```", re.M)
_STARTS_AS_CODE = re.compile(r"\s*+(def |class |import |from |@|#|```)")
_INDENTED = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+[ \t]++(?!def |class |@)\S")
_LEAVES_FUNCTION = re.compile(r"^[ \t]++(return|yield)\b", re.M)
_OTHER_MACHINE = re.compile(r"google\.colab|\b(drive\.mount|files\.upload)\(|\A\s*+[%!](?!%)")


def rejoin_functions(draft: Draft) -> None:
    """Join a function that was split over several cells, none of which could run alone."""
    changes: dict[Piece, list[Piece]] = {}
    for head, *rest in _runs_of_indented_cells(draft.pieces):
        returning = [n for n, piece in enumerate(rest, 1) if _LEAVES_FUNCTION.search(piece.source)]
        if returning and head.is_code and (name := head.statements[-1].function):
            tails = rest[: returning[-1]]
            changes |= {tail: [] for tail in tails}
            changes[head] = [head.rewritten("\n".join(piece.source for piece in [head, *tails]))]
            draft.note(
                f"A function was split over several cells, which were joined{_of(draft, name)}."
            )
    draft.replace(changes)


def _of(draft: Draft, name: str) -> str:
    return f" ({name})" if name in draft.template.by_function else ""


def _runs_of_indented_cells(pieces: list[Piece]) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    for piece in pieces:
        if runs and piece.is_code and _INDENTED.match(piece.source):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def revive_code(draft: Draft) -> None:
    """Make code again of a text cell that holds the only real definition of a function."""
    texts = [piece for piece in draft.unmatched() if not piece.is_code]
    answered = draft.answered_functions() if texts else set()
    changes = {}
    for piece in reversed(texts):
        if not (code := code_in_text(piece)):
            continue
        found = draft.answered_in(code) - answered
        if found or (piece.claim and piece.claim.is_code and is_anonymous_answer(draft, piece)):
            answered |= found
            words = _FENCED.sub("", piece.source).strip() if code.source != piece.source else ""
            changes[piece] = [piece.part(words, piece.cell_type), code] if words else [code]
            name = min(found) if found else piece.claim and piece.claim.name
            draft.note(f"The answer to {name} was in a text cell, and was run as code.")
    draft.replace(changes)


def code_in_text(piece: Piece) -> Piece | None:
    """Return a text cell as code, if it may be code: all of it, or what it has between fences."""
    was_code = piece.cell_type == "raw" or (piece.claim is not None and piece.claim.is_code)
    if piece.as_released or not (was_code or _STARTS_AS_CODE.match(piece.source)):
        return None
    return piece.rewritten("\n".join(_FENCED.findall(piece.source)).rstrip() or piece.source)


def split_merged(draft: Draft) -> None:
    """Give each answer and each test that share a cell one of its own."""
    present = draft.by_slot()
    tests = [test for test in draft.template.of_kind(Kind.TEST) if test.statement_keys]
    changes = {}
    for piece in draft.unmatched():
        if len(piece.statements) < 2 or is_anonymous_answer(draft, piece) or piece.as_released:
            continue
        has_answer = not piece.defines.isdisjoint(draft.template.by_function)
        # A line of a test in the student's own scratch cell is not the test.
        wanted = [
            test for test in tests if has_answer or test is piece.claim or test not in present
        ]
        runs = _test_runs(piece.statements, wanted)
        cuts = _answer_cuts(piece, draft.template) | {edge for run in runs for edge in run}
        if len(edges := sorted(cuts | {0, len(piece.statements)})) > 2:
            changes[piece] = _cut(piece, edges, runs)
            if has_answer:
                draft.note("A cell that held an answer and other parts was split into those parts.")
    draft.replace(changes)


def _test_runs(statements: Sequence[Statement], tests: list[Slot]) -> dict[tuple[int, int], Slot]:
    keys = [statement.key for statement in statements]
    runs, start = {}, 0
    while start < len(keys):
        length = 1
        for test in tests:
            if keys[start : start + len(test.statement_keys)] == test.statement_keys:
                length = len(test.statement_keys)
                runs[start, start + length] = test
                break
        start += length
    return runs


def _answer_cuts(piece: Piece, template: Template) -> set[int]:
    """Cut above each answer, and above the helpers and imports that lead up to it."""
    cuts: set[int] = set()
    in_setup = piece.claim is not None and piece.claim.kind is Kind.SETUP
    current = piece.claim if in_setup else None
    lead_up = 0
    for number, statement in enumerate(piece.statements):
        if names := statement.defines & template.by_function.keys():
            slot = template.by_function[min(names)]
            if current and slot is not current:
                cuts.add(lead_up or number)
            current = slot
        if names or not statement.defines:
            lead_up = number + 1
    return cuts


def _cut(piece: Piece, edges: list[int], runs: dict[tuple[int, int], Slot]) -> list[Piece]:
    parts = []
    for start, end in pairwise(edges):
        part = piece.part(join_statements(piece.statements[start:end]))
        part.slot = runs.get((start, end))
        parts.append(part)
    parts[0].claim, parts[-1].outputs = piece.claim, piece.outputs
    return parts


def isolate_machine_lines(draft: Draft) -> None:
    """End a cell after a line that works only on the student's machine, if more is defined below.

    There the rest of the cell ran; here it would be lost with the failing line.
    """
    given = {name for slot in draft.template.of_kind(Kind.SETUP) for name in slot.binds}
    changes = {}
    for piece in draft.pieces:
        if not piece.is_code or not re.search(r"colab|mount|upload|pip|conda|%cd", piece.source):
            continue
        if piece.is_untouched or piece.as_released:
            continue
        statements = piece.statements
        local = [bool(_OTHER_MACHINE.search(b.code)) and not b.function for b in statements]
        needed = [
            n for n, statement in enumerate(statements) if statement.binds - given and not local[n]
        ]
        cuts = [n + 1 for n in range(needed[-1] if needed else 0) if local[n]]
        if cuts:
            parts = _cut(piece, [0, *cuts, len(statements)], {})
            parts[0].claim, parts[-1].claim = None, piece.claim
            changes[piece] = parts
            draft.note(
                "Lines meant for Colab or for installing were run apart from the code below."
            )
    draft.replace(changes)
