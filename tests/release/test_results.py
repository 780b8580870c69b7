"""What the instructor's solution wrote goes neither to students nor to their graded run."""

import pytest

from autograder.commands.release import release
from tests.courses import grade, scores
from tests.small_course import (
    NAME,
    answer,
    code,
    graded,
    handout_of,
    labelled,
    notebook,
    small_course,
    text,
    write,
)

MODULES = {
    "tools.py": "def keep(path):\n    open(path, 'w')\ndef fetch():\n    open('out/r.npy')",
    "make.py": "if __name__ == '__main__':\n    open('out/r.npy', 'w')",
}
FILE = "out/r.npy"
WRITTEN_FIRST = [
    "with open('out/r.npy', 'w') as f: f.write('1')",
    "open('./out/r.npy', mode='ab')",
    "np.save('out/r', x)",
    "table.to_csv(path_or_buf='out/r.npy')",
    "pickle.dump(x, open('out/r.npy', 'wb'))",
    "OUT = Path('out') / 'r.npy'\nOUT.write_text('1')",
    "Path('out/r.npy').open('w')",
    "h5py.File('out/r.npy', 'w')",
    "wavfile.write('out/r.npy', 8000, x)",
    "shutil.copy(other, 'out/r.npy')",
    "if os.path.exists('out/r.npy'): os.remove('out/r.npy')\nnp.save('out/r.npy', x)",
    "glob.glob('out/*'), os.listdir('out')\nnp.save('out/r.npy', x)",
    "os.makedirs('out')\nfor name in names: np.save(f'out/{name}.npy', x)",
    "path = 'in.npy'\nnp.load(path)\npath = 'out/r.npy'\nnp.save(path, x)",
    "def show(): np.load('out/r.npy')\nnp.save('out/r.npy', x)\nshow()",
    "def keep(x, to): np.save(to, x)\nkeep(1, 'out/r.npy')",
    "def keep(to='out/r.npy'): np.save(to, x)\ncheck(keep)",
    "class A:\n    def keep(self, to): np.save(to, x)\nA().keep('out/r.npy')",
    "import tools\ntools.keep('out/r.npy')",
    "%run make.py",
    "%time np.save('out/r.npy', x)",
    "!sort other > out/r.npy",
]
READ_FIRST = [
    "x = np.load('out/r.npy')\nnp.save('out/r.npy', x)",
    "np.save('out/r.npy', np.load('out/r.npy'))",
    "pd.read_csv('out/r.npy').to_csv('out/r.npy')",
    "def keep(): np.save('out/r.npy', x)\nnp.load('out/r.npy')\nkeep()",
    "def keep(): np.save('out/r.npy', x)",
    "def save_copy(old, new): np.save(new, np.load(old))\nsave_copy('out/r.npy', 'b')",
    "path = 'b.npy'\nnp.save(path, x)\npath = 'out/r.npy'",
    "for f in glob.glob('out/*.npy'): np.save(f, np.load(f))",
    "[np.load(f) for f in ['out/r.npy']]\nnp.save('out/r.npy', x)",
    "print('out/r.npy', 1); log.write('out/r.npy'); Path('b').write_text('out/r.npy')",
    "shutil.copy('out/r.npy', 'b')",
    "open('out/r.npy', 'r+')",
    "import tools\ntools.fetch()\nnp.save('out/r.npy', x)",
    "import make",
    "def again(path): again(path + 'x')\nagain('a')",
]


def solved(source):
    return labelled(f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", "work", solution=True)


def given(tmp_path, *cells, name=FILE):
    """Return whether the file is in the handout, and whether a graded notebook gets it."""
    handout = handout_of(small_course(tmp_path, *cells, files={name: "1"} | MODULES))
    return name in handout.files, name in handout.assignment.files


@pytest.mark.parametrize("source", WRITTEN_FIRST)
def test_a_file_that_is_written_first_is_a_result(tmp_path, source):
    assert given(tmp_path, solved(source), graded(f"assert open('{FILE}')")) == (False, False)


@pytest.mark.parametrize("source", READ_FIRST)
def test_a_file_that_is_read_first_is_an_input(tmp_path, source):
    assert given(tmp_path, solved(source), graded(f"assert open('{FILE}')")) == (True, True)


def test_a_module_that_a_cell_writes(tmp_path):
    cells = [code("%%writefile mine.py\nx = 1"), answer(), graded("import mine")]
    assert given(tmp_path, *cells, name="mine.py") == (False, False)


@pytest.mark.parametrize("look", ["os.path.exists(OUT)", "Path(OUT).is_file()"])
def test_a_file_that_is_only_looked_for(tmp_path, look):
    test = graded(f"OUT = '{FILE}'\nassert {look}")
    assert given(tmp_path, answer(), test) == (False, False)
    assert given(tmp_path, answer(f"return np.load('{FILE}')"), test) == (True, True)
    assert given(tmp_path, text(f"[data]({FILE})"), answer(), test) == (True, True)


def test_only_its_exact_name_in_course_toml_gives_a_result(tmp_path):
    course = small_course(tmp_path, solved(WRITTEN_FIRST[0]), files={FILE: "1"})
    course.settings_file.write_text('[assignments.ps]\nfiles = ["out"]')
    assert handout_of(course).left_out[FILE].startswith("a result")
    course.settings_file.write_text(f'[assignments.ps]\nfiles = ["{FILE}"]')
    assert FILE in handout_of(course).files


@pytest.mark.slow
def test_an_empty_answer_does_not_pass_with_the_instructor_s_result(tmp_path):
    work, test = (
        "with open('r.txt', 'w') as f: f.write('42')",
        "assert open('r.txt').read() == '42'",
    )
    course = small_course(tmp_path, solved(work), graded(test), files={"r.txt": "42"})
    release(course, NAME)
    assert not (course.release(NAME) / "r.txt").exists()
    for who, source in {"right": work, "empty": "pass"}.items():
        cells = [labelled(source, "work", solution=True), graded(test)]
        write(course.submitted(NAME, who), {"p1.ipynb": notebook(*cells)})
    grade(course, name=NAME)
    totals = {who: row["total"] for who, row in scores(course, NAME).items()}
    assert totals == {"right": "2", "empty": "0"}
