"""Formulas are typeset when the site is built."""

from selectolax.lexbor import LexborHTMLParser

from autograder.site.finish import formulas


def typeset(folder, *sources):
    boxes = [f'<span class="math notranslate">\\({source}\\)</span>' for source in sources]
    page = LexborHTMLParser("".join(boxes))
    faults = formulas.typeset({"page": page}, folder / "site", folder / "cache")
    return [box.attrs["data-text"] for box in page.css(".math")], [fault for _, fault in faults]


def test_a_formula_has_plain_text_for_the_search_and_may_use_an_earlier_macro(tmp_path):
    sources = [r"\newcommand{\T}{^\top}", r"W\T W=I", r"\sigma_1^2&lt;\frac{a+b}{2}", r"\text{é€}"]
    assert typeset(tmp_path, *sources) == (["", "WᵀW = I", "σ₁² < (a+b)/2", "é€"], [])


def test_a_mistake_in_a_formula_is_named_in_every_build(tmp_path):
    for _ in range(2):
        assert typeset(tmp_path, r"\lVret x", "x^{2", "y")[1] == [
            r"Unknown command \lVret, in the formula \(\lVret x\)",
            r"Extra open brace or missing close brace, in the formula \(x^{2\)",
        ]


def test_only_a_formula_of_known_size_has_a_frame(tmp_path):
    sources = [r"\(x_i\)", r"\[x \tag{1}\]", r"\(\text{€}\)"]
    page = LexborHTMLParser("".join(f'<p class="math notranslate">{tex}</p>' for tex in sources))
    formulas.typeset({"page": page}, tmp_path / "site", tmp_path / "cache")
    assert [len(box.css("mjx-frame")) for box in page.css(".math")] == [1, 0, 0]
