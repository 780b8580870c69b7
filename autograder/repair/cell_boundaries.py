"""Undo what splitting, merging and retyping cells did to the code in them."""

from collections.abc import Sequence
from itertools import pairwise

from autograder.repair.draft import Draft, Piece
from autograder.repair.matching import is_anonymous_answer
from autograder.repair.template import Kind, Slot, Template
from labkit.notebooks.misplaced_code import code_and_words, split_functions
from labkit.notebooks.statements import Statement, join_statements


def rejoin_functions(draft: Draft) -> None:
    """Join a function that was split over several cells, none of which could run alone."""
    changes: dict[Piece, list[Piece]] = {}
    for run in split_functions([piece.source if piece.is_code else None for piece in draft.pieces]):
        head, *tails = pieces = draft.pieces[run.start : run.stop]
        changes |= {tail: [] for tail in tails}
        changes[head] = [head.rewritten("\n".join(piece.source for piece in pieces))]
        name = head.statements[-1].function
        called = name if name in draft.template.by_function else "A function"
        draft.note(f"{called} was split over several cells, which were joined.")
    draft.replace(changes)


def revive_code(draft: Draft) -> None:
    """Make code again of a text cell that holds the only real definition of a function."""
    texts = [piece for piece in draft.unmatched() if not piece.is_code]
    answered = draft.answered_functions() if texts else set()
    changes = {}
    for piece in reversed(texts):
        code, words = code_in_text(piece)
        found = draft.answered_in(code) - answered
        was_code = code.source and piece.claim and piece.claim.is_code
        if found or (was_code and is_anonymous_answer(draft, piece)):
            answered |= found
            changes[piece] = [piece.part(words, piece.cell_type), code] if words else [code]
            name = min(found) if found else piece.claim and piece.claim.name
            draft.note(f"The answer to {name} was in a text cell, and was run as code.")
    draft.replace(changes)


def code_in_text(piece: Piece) -> tuple[Piece, str]:
    """Return the part of a text cell that may be code, and the rest."""
    was_code = piece.cell_type == "raw" or (piece.claim is not None and piece.claim.is_code)
    code, words = ("", "") if piece.as_released else code_and_words(piece.source, was_code)
    return piece.rewritten(code), words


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
