"""Concept questions: a chapter shows each as a self-check, and its deck as a vote."""

import html
import re
import textwrap
from dataclasses import dataclass
from string import ascii_uppercase
from typing import ClassVar

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.util.docutils import SphinxDirective

TITLE = "Check yourself"
CHOICE = re.compile(r"^- \[([ x])\] ", re.MULTILINE)
FORMULA = re.compile(r"\$([^$]*)\$")


@dataclass(frozen=True)
class Choice:
    letter: str
    text: str
    is_right: bool
    explanation: str

    @property
    def verdict(self) -> str:
        return "Right." if self.is_right else "Wrong."


@dataclass(frozen=True)
class Question:
    text: str
    choices: list[Choice]


def parse_question(source: str) -> Question:
    """A choice starts with `- [ ]`, or `- [x]` if it is right. Its second paragraph explains it."""
    text, *rest = CHOICE.split(source)
    choices = []
    for letter, mark, item in zip(ascii_uppercase, rest[::2], rest[1::2], strict=False):
        words, _, explanation = item.partition("\n\n")
        if not explanation.strip():
            raise ValueError(f"Choice {letter} needs an explanation, after a blank line.")
        explanation = textwrap.dedent(explanation).strip()
        choices.append(Choice(letter, " ".join(words.split()), mark == "x", explanation))
    if len(choices) < 2 or sum(choice.is_right for choice in choices) != 1:
        raise ValueError("It needs two or more choices, and exactly one that starts with `- [x]`.")
    return Question(text.strip(), choices)


def check_key(question: Question, computed: str | None) -> None:
    """The value that the chapter computed must be in the right choice, and in no other."""
    [key] = [choice for choice in question.choices if choice.is_right]
    if computed is None:
        # The digits of a formula with symbols, such as $\sigma_1^2$, are not a numeric answer.
        words = FORMULA.sub(lambda tex: "" if _has_symbols(tex[1]) else tex[1], key.text)
        if re.search(r"\d", words):
            raise ValueError("Its answer is a number, so compute it in the option `:answer:`.")
        return
    whole = re.compile(rf"(?<![\w.^-])(?<!\d,){re.escape(_bare(computed))}(?![\w%]|[.,]\d)")
    holders = [choice.letter for choice in question.choices if whole.search(_bare(choice.text))]
    if holders != [key.letter]:
        raise ValueError(
            f"Choice {key.letter} is marked as right, but the computed answer, {computed}, is in "
            f"{' and '.join(holders) or 'no choice'}."
        )


def _has_symbols(tex: str) -> bool:
    return re.search(r"(?<![\\A-Za-z])[A-Za-z]|[_^]", tex) is not None


def _bare(text: str) -> str:
    return re.sub(r"[$\\]", "", text).replace("−", "-")


def plain_question(source: str) -> str:
    """For a downloaded notebook: the choices, and then the explanations in one fold."""
    question = parse_question(source)
    choices = [f"**{choice.letter}.** {choice.text}" for choice in question.choices]
    answers = [f"**{c.letter}. {c.verdict}** {c.explanation}" for c in question.choices]
    fold = ["<details><summary>Answer</summary>", *answers, "</details>"]
    return "\n\n".join([question.text, *choices, *fold])


class QuestionDirective(SphinxDirective):
    """Each choice is a <details> that opens on its explanation, so the page needs no script."""

    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"answer": str}

    def run(self) -> list[nodes.Node]:
        label = self.options["name"] = self.arguments[0]
        try:
            question = parse_question("\n".join(self.content))
            check_key(question, self.options.get("answer"))
        except ValueError as error:
            raise self.error(f"The question {label}: {error}") from error
        box = nodes.container(classes=["book-quiz"])
        self.add_name(box)
        box += _tags(f'<p class="book-quiz-title">{TITLE} <span>Choose one answer.</span></p>')
        box += self._blocks(question.text, "book-asked")
        for choice in question.choices:
            kind = "book-right" if choice.is_right else "book-wrong"
            letter = html.escape(choice.letter)
            box += _tags(f'<details class="book-choice {kind}"><summary><b>{letter}</b> ')
            box += nodes.inline("", "", *self.state.inline_text(choice.text, self.lineno)[0])
            box += _tags(f'</summary><div class="book-why" data-letter="{letter}">')
            box += self._blocks(f"**{choice.verdict}** {choice.explanation}").children
            box += _tags("</div></details>")
        return [box]

    def _blocks(self, text: str, *classes: str) -> nodes.container:
        holder = nodes.container(classes=list(classes))
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset, holder)
        return holder


def _tags(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")
