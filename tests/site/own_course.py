"""A course as an instructor might keep it, with a secret of each kind in its folder."""

import base64
import io
import shutil

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from PIL import Image

from autograder.commands.release import make_handout
from autograder.course.assignment import load_assignment
from tests.courses import PCA, edit_source, new_course, solved, submit

TITLE = "CS 4780: <Low> & *rank*"
SETTINGS = f"""
title = "{TITLE}"
chapters = [7]
timezone = "America/New_York"
[late]
percent_per_day = 10
grace_minutes = 15
zero_after_days = 3
[assignments.03-pca]
opens = "2020-01-25"
due = "2020-02-01 23:59"
extensions = {{ "Synthetic Quokka" = "2020-03-17 11:11" }}
[assignments.07-nmf]
opens = 2999-01-25
due = "2999-02-01"
"""
PRIVATE = ["Quokka", "quokka", "17 Mar", "2020-03-17", "11:11", "privateanswer", "privatetest"]
PRIVATE += ["privatefile", "privatenote", "privatedraft", "privatemodel"]
SYLLABUS = """---
title: Syllabus
file_format: mystnb
mystnb: {execution_mode: force}
---
### Reading

Lunch is $5 or $10. Read [chapter 7](07-nmf.md), {prf:ref}`thm-svd-eig`
and the [dates](../schedule).
<!-- privatenote -->

![The room](pictures/room%201.png) <center><img src="pictures/room 1.png" alt="Again"></center>

> ---

[Key](../source/lab%20one/key.txt), [seed](SEED), {download}`UP`, [copy](solved.py),
[link](link.txt), <a href="../secret_seed.txt">raw</a>, ![picture](UP),
{ref}`nowhere`, [later](../assignments/07-nmf).

```{include} UP
```
```{literalinclude} UP
```
```{raw} html
:file: SEED
```
```{csv-table}
:file: SEED
```
```{eval-rst}
.. include:: UP
```
```{code-cell}
print(open("SEED").read())
```
"""


def png():
    buffer = io.BytesIO()
    Image.new("RGB", (120, 40), "teal").save(buffer, format="png")
    return buffer.getvalue()


def graded(cell, name, **roles):
    label = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    cell.metadata.nbgrader = label | {"grade_id": name} | roles
    return cell


def lab_notebook(*opening):
    answer = "### BEGIN SOLUTION\nprivateanswer = x = 2\n### END SOLUTION"
    test = "assert x\n### BEGIN HIDDEN TESTS\nassert x == 2, 'privatetest'\n### END HIDDEN TESTS"
    cells = [
        *opening,
        graded(new_code_cell(answer), "answer", solution=True),
        graded(new_code_cell(test), "test", grade=True, locked=True, points=1.5),
        graded(new_markdown_cell("privatemodel"), "why", grade=True, solution=True, points=2),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def add_lab(course, name="lab one"):
    """Add a plain nbgrader assignment of two notebooks, in Markdown that is not MyST."""
    pasted = new_markdown_cell("---\n# Warm-up\n#### Deep\n![Pasted](attachment:a.png)\n\n---")
    pasted.attachments = {"a.png": {"image/png": base64.b64encode(png()).decode()}}
    formulas = r"![Plot](plot.png) $$x=2$$" + "\n\n" + r"\begin{align}x&=2\end{align}"
    notebooks = {
        "first": lab_notebook(pasted, new_raw_cell("raw text")),
        "second": lab_notebook(new_markdown_cell(formulas), new_code_cell("!echo $HOME?")),
    }
    (folder := course.source(name)).mkdir()
    for stem, notebook in notebooks.items():
        nbformat.write(notebook, folder / f"{stem}.ipynb")
    (folder / "plot.png").write_bytes(png())
    (folder / "key.txt").write_text("privatefile")
    release(course, name)


def release(course, name):
    make_handout(load_assignment(course, name), is_proved=True)


def raise_points(notebook):
    next(c for c in notebook.cells if c.id == "strangers").metadata.nbgrader.points = 7


def own_course(path):
    course = new_course(path, names=["01-projection", "02-kmeans", PCA, "07-nmf"])
    course.settings_file.write_text(SETTINGS)
    shutil.rmtree(course.source("02-kmeans"))
    edit_source(course, raise_points)
    release(course, PCA)
    add_lab(course)
    submit(course, "quokka", solved())
    seed = course.root / "secret_seed.txt"
    (course.pages / "pictures").mkdir(parents=True)
    (course.pages / "pictures/room 1.png").write_bytes(png())
    (course.pages / "draft.txt").write_text("privatedraft")
    (course.pages / "solved.py").write_text("### BEGIN SOLUTION\nprivateanswer\n### END SOLUTION")
    (course.pages / "link.txt").symlink_to(seed)
    (course.pages / "index.md").write_text("# Hello\n\nRead the [syllabus](<our syllabus.md>).")
    syllabus = SYLLABUS.replace("SEED", str(seed)).replace("UP", "../" * 20 + str(seed)[1:])
    (course.pages / "our syllabus.md").write_text(syllabus)
    return course
