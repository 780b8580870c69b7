"""Open the site's pages and work its figures, as a reader would."""

import re
from contextlib import contextmanager

import numpy as np
import pytest

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
# The sum of every layout shift, from the request until the reader has scrolled up and then down.
LAYOUT_SHIFT = """async () => {
  const shifts = [];
  const observer = new PerformanceObserver((list) => shifts.push(...list.getEntries()));
  observer.observe({ type: "layout-shift", buffered: true });
  for (const screens of [0, -1, -1, -1, 4, 1, 1, 0]) {
    scrollBy(0, screens * 0.9 * innerHeight);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await document.fonts.ready;
  }
  return [...shifts, ...observer.takeRecords()].reduce((total, { value }) => total + value, 0);
}"""


def sampled(names, sample):
    """Parameters for a slow test: `make test` runs the sample, and `make exhaustive` all names."""
    return [n if n in sample else pytest.param(n, marks=pytest.mark.exhaustive) for n in names]


@contextmanager
def visit(browser, site_url, name, anchor="", **options):
    """Yield the loaded page. Fail on a script error, a missing file or an outside request."""
    faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    with browser.new_context(reduced_motion="reduce", **options) as context:
        context.set_default_timeout(60_000)
        context.route(re.compile(f"^(?!{re.escape(site_url)})"), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("response", lambda r: r.status < 400 or faults.append(f"{r.status}: {r.url}"))
        page.goto(f"{site_url}{name}.html{anchor}")
        yield page
    assert not faults, faults


class FigureDriver:
    """Controls, plots, pictures and readouts are found by the labels that the script gave them."""

    def __init__(self, page, name):
        self.page = page
        self.root = page.locator(f'.lr-live[data-figure="{name}"]')

    def control(self, label):
        return self.root.get_by_label(label, exact=True)

    def panel(self, label):
        return self.root.locator(f':is(svg, .lr-pixels)[aria-label^="{label}"]')

    def slide(self, label, value):
        self.control(label).fill(str(value))

    def choose(self, label, option):
        self.control(label).select_option(label=option)

    def click(self, label):
        self.root.get_by_role("button", name=label, exact=True).click()

    def text(self, label):
        return self.root.locator(f'[data-readout="{label}"]').inner_text()

    def number(self, label):
        return float(re.search(r"-?\d+\.?\d*(e[-+]?\d+)?", self.text(label).replace(",", ""))[0])

    def spot(self, label, across, down):
        """The place on screen at these fractions of a plot's frame, or of a picture."""
        surface = self.panel(label).locator(".lr-frame, canvas")
        surface.evaluate("node => node.scrollIntoView({block: 'center', behavior: 'instant'})")
        box = surface.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, label, start, end, steps=4):
        self.page.mouse.move(*self.spot(label, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(label, *end), steps=steps)
        self.page.mouse.up()

    def tap(self, label, across, down):
        """Needs a page opened with **PHONE."""
        self.page.touchscreen.tap(*self.spot(label, across, down))

    def swipe(self, label, start, right, down):
        """Move a finger by so many pixels, and let the browser decide whether that scrolls."""
        x, y = self.spot(label, *start)
        session = self.page.context.new_cdp_session(self.page)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
            finger = {"x": x + right * step / 8, "y": y + down * step / 8}
            fingers = [] if kind == "touchEnd" else [finger]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def pixels(self, label):
        """A picture's colours, as an array of shape (pixels, 3) from 0 to 255."""
        read = "c => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]"
        return np.reshape(self.panel(label).locator("canvas").evaluate(read), (-1, 4))[:, :3]
