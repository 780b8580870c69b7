"""Whatever is a notebook is read, and whatever is not gets its cause."""

import json

import nbformat
import pytest

from labkit.notebooks.document import MAX_MEGABYTES, Unreadable
from labkit.notebooks.reading import read_notebook
from tests.repair.course import ALL_RIGHT, Submission, code, results, text

CLEAN = json.dumps({"cells": [code("x = 'é'\ny = 2", id="a")]}, ensure_ascii=False, indent=1)


def read(*cells):
    notebook = read_notebook(json.dumps({"cells": cells}).encode())
    assert nbformat.validator.isvalid(notebook)
    return notebook.cells


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        CLEAN.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(),
        CLEAN.replace("\\n", '\\n", "').replace('"x', '["x').replace('2"', '2"]').encode(),
        CLEAN.replace("{", '{"nbformat": 9, "nbformat_minor": NaN, "metadata": null,', 1).encode(),
        CLEAN.replace("y =", "y\\u0000 =").encode(),
    ],
)
def test_every_spelling_reads_alike(content):
    assert read_notebook(content) == read_notebook(CLEAN.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\xef\xbb\xbf \n", "the file is empty"),
        (b"\0" * 100, "the file is empty"),
        (b"%PDF-1.7\n\xe2\xe3", "it is a PDF, not a notebook"),
        (b"PK\x03\x04\x14", "zip archive"),
        (b"\x89PNG\r\n", "an image"),
        (b"<!DOCTYPE html>\n<html>", "an HTML page"),
        (b"#!/usr/bin/env python\n# In[1]:\nx = {}", "a Python script"),
        (b"# Title\n```python\nimport os\n```", "a Markdown export"),
        (b"https://example.org/my-notebook", "a link"),
        (b"Sorry, I ran out of time", "not a notebook"),
        (b'{"cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        (b'{"cells": [{"source": "a" "b"}]}', "damaged at line 1, column 27"),
        (CLEAN.encode("cp1252"), "not saved as UTF-8"),
        (b"[1, 2]", "no list of cells"),
        (b'{"cells": [null, 3]}', "has no cells"),
        (b'{"cells": ' + b"1" * 5000 + b"}", "number that is too long"),
        (b"[" * 101 + b"]" * 101, "nested more than 100"),
        (b"[" * 1_000_000, "nested more than 100"),
        (b"[" + b"[]," * 1_600_000, "3,000,000 commas and brackets"),
        (b'{"cells": [' + b"{}," * 10_000 + b"{}]}", "10,000 cells"),
        (json.dumps({"cells": [code("\n" * 100_000)]}).encode(), "100,000 lines"),
        (json.dumps({"cells": [text("a " * 2_000_001)]}).encode(), "2,000,000 words"),
        (json.dumps({"cells": [code("x" * 5_000_001)]}).encode(), "characters of code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_notebook(content)


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(Unreadable, match="limit of 64 MB"):
        read_notebook(bytes(MAX_MEGABYTES * 2**20 + 1))


@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_a_file_cut_off_anywhere_says_so(ensure_ascii):
    cells = [code("é\n", execution_count=None, metadata={"a": -1.5e-9, "b": False})]
    content = json.dumps({"cells": cells}, ensure_ascii=ensure_ascii, indent=1).encode()
    for length in range(1, len(content)):
        with pytest.raises(Unreadable, match="its JSON is cut off"):
            read_notebook(content[:length])


def test_missing_fields_and_bad_ids_are_fixed():
    cells = read(
        {"source": "a = '\ud800'", "outputs": None, "metadata": None, "id": "same"},
        {"cell_type": "markdown", "source": None, "id": "same"},
        {"cell_type": "Code", "source": ["x", None], "id": "<b>", "execution_count": "*"},
    )
    found = [(cell.cell_type, cell.source) for cell in cells]
    assert found == [("code", "a = '?'"), ("markdown", ""), ("code", "x")]
    assert len({cell.id for cell in cells}) == 3


def test_outputs_are_made_valid_or_dropped():
    picture = {"image/png": ["AAAA\n", "BB=="], "application/javascript": "alert(1)"}
    outputs = [
        {"output_type": "display_data", "data": picture, "metadata": {"width": '"><b>'}},
        {"output_type": "display_data", "data": {"image/png": '"><b>'}},
        {"output_type": "stream", "text": ["a", "b"]},
        {"output_type": ["stream"]},
        None,
    ]
    assert read(code("", outputs=outputs))[0].outputs == [
        {"output_type": "display_data", "data": {"image/png": "AAAA\nBB=="}, "metadata": {}},
        {"output_type": "stream", "name": "stdout", "text": "ab"},
    ]


def test_nbformat_3_is_read():
    nb = Submission()
    shown = {"output_type": "execute_result", "data": {"text/plain": "1"}}
    nb.cells += [text("# A heading"), code("1", outputs=[shown])]
    old = nbformat.writes(nbformat.convert(nb.read(), 3), version=3)
    nb.cells = read_notebook(old.encode()).cells
    assert nb.cells[-2].source == "# A heading"
    assert nb.cells[-1].outputs[0].data == shown["data"]
    assert results(nb.repaired().notebook) == ALL_RIGHT
