"""Pictures in written answers, as markers and students see them."""

import base64
import io

import pytest
from PIL import Image

from autograder.course.pictures import Picture, split_at_pictures
from autograder.marking import attachments
from autograder.marking.attachments import Attachments, NotShown
from tests.browser import free_port, local_page, needs_chromium, started_server
from tests.courses import PCA, command, feedback, grade, mark, new_course, scores, solved, submit


def png(width):
    Image.new("RGB", (width, 20), "teal").save(content := io.BytesIO(), "png")
    return content.getvalue()


def encoded(width):
    return base64.b64encode(png(width)).decode()


@pytest.mark.parametrize(
    ("markdown", "address"),
    [
        ("![s](sketch.png)", "sketch.png"),
        ('![](my sketch (1).png "A title")', "my sketch (1).png"),
        ("![](<my sketch.png>)", "my sketch.png"),
        ("<IMG width=50% alt='k > d' data-src=x\n src='a&amp;b.png' />", "a&b.png"),
        ("<img src=attachment:a.png>", "attachment:a.png"),
        ("![a][One]\n[one]: <data:image/png;base64,AA==>", "data:image/png;base64,AA=="),
    ],
)
def test_each_way_to_write_a_picture_is_found(markdown, address):
    before, picture, after = split_at_pictures(f"See {markdown}")
    assert (before, picture, after.strip()) == ("See ", Picture(address), "")


@pytest.mark.parametrize("text", ["`![a](b.png)`", "```\n<img src=a>\n```", "n![k]", "[a]: b"])
def test_code_and_other_text_is_no_picture(text):
    assert list(split_at_pictures(text)) == [text]


@pytest.fixture
def handed_in(tmp_path):
    files = {"old/a b.png": png(1), "new/a b.png": png(2), "a b.png": png(3), "c.svg": b"<svg/>"}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return {name: tmp_path / name for name in files}


@pytest.mark.parametrize(
    ("address", "width"), [("./new/a%20b.png", 2), ("a b.png", 3), (r"C:\Desktop\A B.PNG", 3)]
)
def test_a_file_is_found_by_the_end_of_its_path(handed_in, address, width):
    assert Attachments(handed_in).bundle(Picture(address), {}) == {"image/png": encoded(width)}


def test_only_pictures_that_were_handed_in_are_shown(handed_in, tmp_path, monkeypatch):
    (other := tmp_path / "other.png").write_bytes(png(4))
    for address in (str(other), "../other.png", "attachment:gone.png", ""):
        with pytest.raises(NotShown, match="not handed in"):
            Attachments(handed_in).bundle(Picture(address), {})
    for address in ("c.svg", "data:text/html;base64,AA==", 'data:image/png;base64," onerror="'):
        with pytest.raises(NotShown, match="not a PNG"):
            Attachments(handed_in).bundle(Picture(address), {})
    monkeypatch.setattr(attachments, "MOST_MB", 1.5 * len(png(3)) / attachments.MB)
    (limited := Attachments(handed_in)).bundle(Picture("a b.png"), {})
    with pytest.raises(NotShown, match="larger than"):
        limited.bundle(Picture("a b.png"), {})


@pytest.mark.slow
@needs_chromium
def test_the_marker_and_the_student_see_the_same_pictures(tmp_path):
    course, port = new_course(tmp_path / "course"), free_port()
    essay = (
        '![s](sketch.png) <img src="attachment:a.png" onerror="window.ran=1" onload="window.ran=1">'
        f"\n\n![](data:image/png;base64,{encoded(33)}) ![](attachment:a.png)\n\n"
        f"![](forgotten.png) ![](attachment:gone.png) ![](http://127.0.0.1:{port}/tracker.png)"
    )
    notebook = solved(essay=essay)
    answer = next(cell for cell in notebook.cells if cell.source == essay)
    answer.attachments = {"a.png": {"image/png": encoded(32)}}
    submit(course, "synthetic", notebook)
    (sketch := course.submitted(PCA, "synthetic") / "sketch.png").write_bytes(png(31))
    grade(course)
    arguments = command("mark", "--course", course.root, "--port", port, "--no-browser")
    with started_server(arguments, tmp_path) as address, local_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))

        def check(area):
            widths = page.locator(f"{area} img").evaluate_all("a => a.map(i => i.naturalWidth)")
            assert widths == [31, 32, 33, 32]
            for name in ("forgotten.png", "attachment:gone.png"):
                assert f"Missing picture {name}" in page.inner_text("body")
            assert page.evaluate("window.ran") is None

        page.goto(address)
        page.locator("#answer img").first.wait_for()
        check("#answer")
        page.goto(course.feedback(PCA, "synthetic").as_uri())
        check(".quote")
        assert not [url for url in requests if "tracker" in url]
    mark(course, "synthetic", 2)
    sketch.write_bytes(png(34))
    grade(course)
    assert scores(course)["synthetic"]["strangers"] == ""  # The mark was for another picture.
    assert encoded(34) in feedback(course, "synthetic")
