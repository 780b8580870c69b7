"""Copy a labelled part of a chapter's finished page, in the form that a slide needs."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

Options = Mapping[str, str]
Part = TypeVar("Part")
# The two parts of every chapter that need no label.
QUESTION, ASSIGNMENT = "question", "assignment"
PLACES = {QUESTION: "p.book-question", ASSIGNMENT: "section#assignment > p:not(.book-download)"}
SIDES = ["top", "right", "bottom", "left"]


def find(chapter: LexborHTMLParser, label: str) -> LexborNode | None:
    return chapter.css_first(PLACES.get(label) or f'[id="{label}"], [id="equation-{label}"]')


def taken(original: LexborNode, options: Options, address: str) -> str:
    """Return the HTML of the copy. `address` leads from the deck to the chapter."""
    [part] = LexborHTMLParser(f"<main>{original.html}</main>").css("main > *")
    for node in part.css(".headerlink"):
        node.decompose()
    for node in part.css(".caption-number, .eqno"):
        node.inner_html = f'<a href="#{original.id}">{node.text().strip()}</a> '
    for name in ("href", "src"):
        for node in part.css(f"[{name}]"):
            if not (link := node.attrs[name] or "").startswith("data:"):
                node.attrs[name] = link if "//" in link else "../" + urljoin(address, link)
    for node in part.css("[id]"):  # A deck may take a part twice.
        del node.attrs["id"]
    classes = (part.attrs.get("class") or "").split()
    if part.tag == "figure":
        return _figure(part, options)
    if part.tag == "section" or not part.text().strip():
        raise ValueError("A slide cannot take a whole section.")
    if "book-quiz" in classes:
        content = _vote(part)
    elif "cell" in classes:
        content = _listing(part, options)
    else:
        content = _shortened(part, options)
    return f'<div class="slide-taken{" slide-small" * ("small" in options)}">{content}</div>'


def _chosen(parts: Sequence[Part], options: Options) -> list[Part]:
    """Apply the option `only`, such as only=1-3,5."""
    if "only" not in options:
        return list(parts)
    numbers: list[int] = []
    for span in options["only"].split(","):
        ends = re.fullmatch(r"(\d+)(?:-(\d+))?", span)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= len(parts):
            raise ValueError(f"only={options['only']} must name parts from 1 to {len(parts)}.")
        numbers += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return [parts[number - 1] for number in numbers]


def _shortened(part: LexborNode, options: Options) -> str:
    """The parts are a table's rows, a list's items, or a statement's blocks and items."""
    holder = part.css_first("section, tbody") or part
    parts = []
    for block in [holder] if holder.tag in ("ol", "ul") else holder.iter():
        if block.tag in ("ol", "ul"):
            for number, item in enumerate(block.iter(), int(block.attrs.get("start") or 1)):
                item.attrs["value"] = str(number)
                parts.append(item)
        else:
            parts.append(block)
    kept = {node.mem_id for node in _chosen(parts, options)}
    for node in parts:
        if node.mem_id not in kept:
            node.decompose()
    # reveal.js would take a statement's <section> for a slide.
    return re.sub(r"(</?)section\b", r"\1div", part.html or "")


def _listing(cell: LexborNode, options: Options) -> str:
    what = "output" if "output" in options else "input"
    if not (listing := cell.css_first(f".cell_{what} pre")):
        raise ValueError(f"The cell has no {what} to show.")
    lines = _chosen((listing.inner_html or "").rstrip().split("\n"), options)
    code = "\n".join(lines)
    columns = max(map(len, LexborHTMLParser(f"<pre>{code}</pre>").text().split("\n")))
    return f'<div class="highlight"><pre style="--columns: {columns}">{code}</pre></div>'


def _vote(quiz: LexborNode) -> str:
    """One step shows the right choice and every explanation: see deck.css."""
    items = []
    for choice in quiz.css(".book-choice"):
        words, why = (choice.css(part)[0].inner_html for part in ("summary", ".book-why"))
        items.append(
            f'<li class="{choice.attrs["class"]}"><div class="slide-choice">{words}</div>'
            f'<div class="slide-why">{why}</div></li>'
        )
    asked, step = quiz.css(".book-asked")[0].html, '<span class="fragment slide-answer"></span>'
    return f'<div class="slide-vote">{asked}<ol>{"".join(items)}</ol>{step}</div>'


def _figure(figure: LexborNode, options: Options) -> str:
    """The caption is a step, which also shows whatever `hide` or `cover` names."""
    live = figure.css_first(".lr-figure")
    if wrong := sorted(options.keys() & ({"cover"} if live else {"hide", "omit", "set"})):
        raise ValueError(f"{wrong[0]} is not for {'an interactive' if live else 'a still'} figure.")
    picture = live or figure.css("img")[0]
    for name in sorted(options.keys() & {"hide", "omit", "set"}):
        picture.attrs[f"data-{name}"] = options[name]
    if "cover" in options:
        cover = re.fullmatch(rf"({'|'.join(SIDES)}) ([\d.]+%)", options["cover"])
        if not cover:
            raise ValueError('Write cover as a side and a percentage, such as cover="right 50%".')
        insets = " ".join(cover[2] if side == cover[1] else "0" for side in SIDES)
        picture.attrs["style"] = f"--cover: inset({insets})"
    caption = ""
    if "no-caption" not in options:
        sentences = _chosen(_sentences(figure.css(".caption-text")[0]), options)
        caption = f"<p>{figure.css('.caption-number')[0].html}{' '.join(sentences)}</p>"
    if caption or options.keys() & {"hide", "cover"}:
        caption = f'<figcaption class="fragment slide-answer">{caption}</figcaption>'
    return (
        f'<figure><div class="slide-picture" data-prevent-swipe>{picture.html}</div>'
        f"{caption}</figure>"
    )


def _sentences(caption: LexborNode) -> list[str]:
    sentences, before = [""], ""
    for node in caption.iter(include_text=True):
        if not node.is_text_node:
            sentences[-1] += node.html or ""
            before = node.text()[-1:]
            continue
        first, *others = re.split(r"(?<=[.?])\s+(?![a-z])", before + node.text())
        sentences[-1] += html.escape(first[len(before) :])
        sentences += map(html.escape, others)
    return [sentence for sentence in sentences if sentence.strip()]
