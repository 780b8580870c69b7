"""The parts of labkit that draw: what reaches a figure's script, and how pictures are tiled."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from labkit import interactive, plots


def test_data_reaches_the_script_as_data(browser, monkeypatch, tmp_path):
    for name in [*interactive.LIBRARY, "style.css"]:
        (tmp_path / name).write_bytes((interactive.HERE / name).read_bytes())
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/echo.js").write_text("function build(_, d) { return () => self.got = d }")
    shown = []
    monkeypatch.setattr(interactive, "HERE", tmp_path)
    monkeypatch.setattr(interactive, "display", lambda bundle, raw: shown.append(bundle))
    A = np.vstack([np.random.default_rng(0).normal(size=(3, 50)), np.full(50, 7.0)])
    words = "</script><b>bold</b><!--"
    interactive.show(
        "echo", Figure(), A=A, small=[interactive.packed(A)], words=words, k=A.argmax()
    )

    page = browser.new_page()
    page.set_content(shown[0]["text/html"])
    got = page.evaluate("got")
    assert (got["words"], got["k"]) == (words, A.argmax())
    assert np.allclose(got["A"], A, rtol=1e-5, atol=0)
    assert np.all(np.abs(got["small"][0] - A) <= np.ptp(A, axis=1, keepdims=True) / 509)


def test_an_unknown_figure_is_named():
    with pytest.raises(ValueError, match="no interactive figure 'absent'"):
        interactive.show("absent", Figure())


def test_a_mosaic_scales_each_tile_and_leaves_gaps():
    figure, ax = plots.panels()
    plots.mosaic(ax, [[2, -4], [0, 0], [3, 3]], (1, 2), columns=2)
    gap = np.nan
    expected = [[0.5, -1, gap, 0, 0], [gap] * 5, [1, 1, gap, gap, gap]]
    np.testing.assert_array_equal(ax.images[0].get_array().filled(gap), expected)
    plt.close(figure)
