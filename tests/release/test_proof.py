"""`release` grades the model answers and the blank notebook before it writes anything."""

import os
import shutil
import sys
import zipfile

import nbformat
import pytest

from autograder.commands.init import create_course
from autograder.commands.release import release
from autograder.course.assignment import load_assignment
from autograder.course.cells import spec_test_source
from autograder.course.errors import UserError
from autograder.course.files import files_in
from autograder.course.folder import Course
from autograder.exercises import Rule
from autograder.exercises.staleness import stale_handout_notice
from tests.courses import (
    FORMATS,
    PCA,
    edit_source,
    grade,
    init_course,
    new_course,
    position,
    run,
    solved,
    submit,
)
from tests.small_course import (
    NAME,
    answer,
    code,
    graded,
    handout_of,
    hidden,
    labelled,
    small_course,
    write,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("proof")]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def course(original, tmp_path):
    return Course(shutil.copytree(original.root, tmp_path / "course"))


def set_cell(course, cell_id, source):
    edit_source(course, lambda nb: nb.cells[position(nb, cell_id)].update(source=source))


def contents(course):
    return {name: file.read_bytes() for name, file in files_in(course.root).items()}


def test_each_faulty_test_is_named_with_its_cause(tmp_path):
    course = small_course(
        tmp_path,
        answer(),
        graded(),
        graded("assert squares([2]) == 5, 'two squared'", "wrong"),
        graded("squares([3])", "generous"),
        graded("assert callable(squares)", "empty"),
        graded("assert callable(squares)", "free", points=0),
    )
    before = contents(course)
    with pytest.raises(UserError) as refusal:
        release(course, NAME)
    _, wrong, generous, empty = str(refusal.value).splitlines()
    assert "cell 3 (wrong): the model answer gets 0 of 2" in wrong and "two squared" in wrong
    assert "cell 4 (generous)" in generous and "more than its points" in generous
    assert "cell 5 (empty): the blank notebook gets 2 of 2" in empty
    assert contents(course) == before


def test_a_module_that_students_complete_is_proved_too(tmp_path):
    course = small_course(
        tmp_path,
        code("from impl import squares"),
        graded(),
        files={"impl.py": answer().source},
    )
    with pytest.raises(UserError, match="the blank notebook gets 2 of 2"):
        release(course, NAME)
    course.config_file.write_text("c.Autograde.exclude_overwriting = {'ps': ['impl.py']}")
    release(course, NAME)
    assert "NotImplementedError" in (course.release(NAME) / "impl.py").read_text()


def test_a_model_answer_that_fails_its_spec(course):
    body = "### BEGIN SOLUTION\n    return X @ W\n    ### END SOLUTION"
    set_cell(course, "pca_transform-answer", f"def pca_transform(X, mean, W):\n    {body}")
    before = contents(course)
    with pytest.raises(UserError, match=r"\(pca_transform\): the model answer gets 0 of 2.*spec"):
        release(course, PCA)
    assert contents(course) == before
    course.handout(PCA).unlink()
    with pytest.raises(UserError, match="the model answer gets 0 of 2"):
        create_course(course.root, [PCA])


def test_init_runs_no_built_in_notebook(tmp_path, monkeypatch):
    monkeypatch.delattr("autograder.commands.release.prove")
    assert init_course(tmp_path).handout(PCA).exists()


GOOD = spec_test_source("choose_k", edition=2)


@pytest.mark.parametrize(
    "source",
    [
        "check(choose_k)",
        "check(choose_k)  # try it\n### BEGIN HIDDEN TESTS\n### END HIDDEN TESTS",
        "check(choose_k)\nassert choose_k",
        "",
        "# check(choose_k)",
        spec_test_source("pca_fit"),
        GOOD.replace('"choose_k"', '"pca_fit"'),
        GOOD.replace('"choose_k"', '"chose_k"'),
        GOOD.replace('"choose_k"', "choose_k"),
        GOOD.replace("check(choose_k)", "check(pca_fit)"),
        GOOD.replace("hidden_test(", "hiden_test("),
        GOOD.replace("hidden_test", "hidden_tests"),
        GOOD.replace("import hidden_test", "import hiden_test"),
        GOOD.replace("autograder.hidden", "autograder.hiden"),
        GOOD.replace("autograder.hidden", "autograde.hidden"),
        GOOD.replace("hidden_test(", "# hidden_test("),
        GOOD.replace("\n### END", '\nhidden_test("pca_fit")\n### END'),
    ],
)
def test_a_damaged_test_of_a_spec_is_refused_when_it_is_loaded(course, source):
    set_cell(course, "choose_k", source)
    with pytest.raises(UserError, match=r"cell \d+ \(choose_k\)") as refusal:
        load_assignment(course, PCA)
    assert str(refusal.value).endswith(GOOD)


def test_the_advice_gives_an_earlier_course_the_edition_that_it_had(tmp_path):
    shutil.unpack_archive(FORMATS / "2.zip", tmp_path)
    set_cell(course := Course(tmp_path), "choose_k", "check(choose_k)")
    with pytest.raises(UserError) as refusal:
        load_assignment(course, PCA)
    assert str(refusal.value).endswith(spec_test_source("choose_k", edition=1))
    assert "edition" not in str(refusal.value)


def test_the_advice_says_when_it_does_not_know_the_edition(course):
    course.gradebook.unlink()
    set_cell(course, "choose_k", "check(choose_k)")
    with pytest.raises(UserError, match=r"no copy of this test.*first edition.*edition=2"):
        load_assignment(course, PCA)
    assert not course.gradebook.exists()


def test_all_tests_cut_down_at_once(course):
    for name in load_assignment(course, PCA).exercises:
        set_cell(course, name, f"check({name})")
    with pytest.raises(UserError, match="Put these lines back"):
        load_assignment(course, PCA)


def test_tests_that_are_changed_on_purpose(course, tmp_path):
    set_cell(course, "choose_k", f"assert callable(choose_k)\n{GOOD}")
    set_cell(course, "pca_fit", hidden("assert pca_fit(np.eye(3), 1)[1].shape == (3, 1)"))
    assert len(load_assignment(course, PCA).exercises) == 4
    own = [code("from checks import check"), answer(), graded("check(squares)")]
    assert load_assignment(small_course(tmp_path / "other", *own), NAME).points == 2


SPEC = """
from dataclasses import dataclass

import numpy as np

from autograder.exercises import Exercise, Input, Rule, Wrong, cloud, section
from solutions.arrays import Matrix

SLACK = 1e-6


def whiten(Z):
    return Z / Z.std(axis=0)


def gap(Z: Matrix):
    return np.abs(Z.std(axis=0) - 1).max()


@dataclass(frozen=True)
class UnitSpread(Rule):
    def enforce(self, outputs):
        if gap(outputs[self.output]) > SLACK:
            raise Wrong("A column's spread is not 1.")


def inputs(rng):
    yield Input("tall data", cloud(rng, 12, 3))


WHITEN = Exercise(
    whiten, ["result"], section("A", 3), inputs, rules=lambda *_: [UnitSpread("result")]
)


@WHITEN.mistake("variance", "You divided by the variance.")
def by_variance(Z):
    return Z / Z.var(axis=0)
"""


def add_whiten(course, spec=SPEC):
    model = "def whiten(Z):\n    ### BEGIN SOLUTION\n    return Z / Z.std(0)\n    ### END SOLUTION"
    cells = [
        labelled(model, "whiten-answer", solution=True),
        graded(spec_test_source("whiten"), "whiten"),
    ]
    edit_source(course, lambda notebook: notebook.cells.extend(cells))
    write(course.exercises, {"whiten.py": spec})


def test_a_course_s_own_rule_works_in_the_handout(course, tmp_path, capsys):
    add_whiten(course)
    with zipfile.ZipFile(release(course, PCA)) as archive:
        archive.extractall(tmp_path / "student")
    assert "the source of your rules: UnitSpread" in capsys.readouterr().out
    folder = tmp_path / "student" / PCA
    rules = (folder / f"{PCA}.rules.py").read_text()
    assert [w for w in ("whiten", "variance", "autograder", "solutions") if w in rules] == []
    work = "from labkit import check\n"
    work += "".join(f"def whiten(Z): return {x}\ncheck(whiten)\n" for x in ("Z", "Z / Z.std(0)"))
    printed = run([sys.executable, "-c", work], cwd=folder)
    assert "spread is not 1" in printed and "whiten: passed" in printed


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Z.std(axis=0) - 1", "Z - whiten(Z)", "needs whiten"),
        ("Z.std(axis=0) - 1", "Z - by_variance(Z)", "needs by_variance"),
        ("Z.std(axis=0) - 1", "Z - WHITEN.reference(Z)", "students must not get"),
        ("UnitSpread", "Close", "a name that labkit does not use"),
        ("> SLACK", "> globals()['SLACK']", "fails a right answer"),
    ],
)
def test_a_rule_that_cannot_go_in_the_handout(course, old, new, cause, monkeypatch):
    monkeypatch.setattr(Rule, "kinds", dict(Rule.kinds))
    add_whiten(course, SPEC.replace(old, new))
    with pytest.raises(UserError, match=cause):
        handout_of(course, PCA)


def notice(course):
    return "".join(stale_handout_notice(load_assignment(course, PCA)))


CHANGES = {
    "a spec": lambda course: write(course.exercises, {"mine.py": "# about choose_k"}),
    "the source": lambda course: set_cell(course, "choose_k", f"# Try it.\n{GOOD}"),
    "[limits]": lambda course: course.settings_file.write_text("[limits]\ncell_seconds = 7"),
}


@pytest.mark.parametrize("part", CHANGES)
def test_a_change_makes_the_handout_stale(course, part):
    assert notice(course) == ""
    CHANGES[part](course)
    assert f"stale: {part} changed" in notice(course)
    course.handout(PCA).unlink()
    assert notice(course) == ""


def test_grade_asks_for_a_release_until_there_is_one(course):
    CHANGES["a spec"](course)
    submit(course, "synthetic", solved())
    assert f"lowrank release {PCA}" in grade(course)
    release(course, PCA)
    assert notice(course) == ""


def test_other_changes_leave_the_handout_fresh(course):
    def run_and_save(notebook):
        notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="1")]
        notebook.metadata.language_info.version = "3.99"

    edit_source(course, run_and_save)
    write(course.exercises, {"next_week.py": "# about whiten"})
    write(course.source(PCA), {"notes.txt": "to do"})
    course.settings_file.write_text("[late]\npercent_per_day = 5")
    assert notice(course) == ""


@pytest.mark.parametrize("part", ["a spec", "the source"])
def test_a_handout_of_an_earlier_version(course, part):
    for stamp in course.handout(PCA).parent.glob(".*"):
        stamp.unlink()
    os.utime(course.handout(PCA), (10**9, 10**9))
    assert notice(course) == ""
    CHANGES[part](course)
    assert f"stale: {part} changed" in notice(course)
