"""A file goes in the handout only if the student's notebook uses it, or course.toml lists it."""

import zipfile

import pytest

from autograder.commands.release import release
from autograder.course.errors import UserError
from tests.courses import PCA, new_course
from tests.small_course import (
    NAME,
    answer,
    code,
    graded,
    handout_of,
    hidden,
    notebook,
    small_course,
    text,
    write,
)

FILES = {
    "a.csv": "1",
    "my plot.png": "picture",
    "data/train.csv": "1",
    "data/labels.csv": "1",
    "data/.notes": "private",
    "tools.py": "import pkg.deep\nTABLE = open('a.csv')",
    "pkg/__init__.py": "",
    "pkg/deep.py": "from . import near",
    "pkg/near.py": "",
    "pkg/unused.py": "",
    "helpers.ipynb": notebook(code("open('a.csv')")),
    "index.json": '{"first": "data/train.csv"}',
    "solutions.py": "",
    "solutions/one.txt": "",
    "p1 - JupyterLab.pdf": "%PDF",
}
DATA = "data/train.csv data/labels.csv"
TOOLS = "tools.py a.csv pkg/__init__.py pkg/deep.py pkg/near.py"
USES = [
    (code("np.loadtxt('./a.csv')"), "a.csv"),
    (code("x = # fill in\nwith open('a.csv') as f:\n    y = ???"), "a.csv"),
    (code("frame = pd.read_csv('a.csv').dropna()['x'] / 2"), "a.csv"),
    (code("print(open('a.csv').read())"), "a.csv"),
    (code("print(f'{len(load(\"a.csv\"))} rows')"), "a.csv"),
    (code("both = [load('a.csv'), 'x']"), "a.csv"),
    (code("Path('a.csv').read_text()"), "a.csv"),
    (code("Path.cwd() / 'a.csv'"), "a.csv"),
    (code("%time x = load('a.csv')"), "a.csv"),
    (code("%%time\nx = load('a.csv')"), "a.csv"),
    (code("!head -3 a.csv"), "a.csv"),
    (code("import numpy, tools"), TOOLS),
    (code("%run tools"), TOOLS),
    (code("importlib.import_module('tools')"), TOOLS),
    (code("from pkg import near"), "pkg/__init__.py pkg/near.py"),
    (code("%run ./helpers.ipynb"), "helpers.ipynb a.csv"),
    (code("json.load(open('index.json'))"), "index.json data/train.csv"),
    (code("os.listdir('data')"), DATA),
    (code("DATA_DIR = 'data'"), DATA),
    (code("for f in Path('data').iterdir(): pass"), DATA),
    (code("glob.glob('data/*.csv')"), DATA),
    (code("Path('.').rglob('*.csv')"), f"{DATA} a.csv"),
    (code("def get(name): return load(f'data/{name}.csv')"), DATA),
    (code("load('data/{}.csv'.format(name))"), DATA),
    (code("load(os.path.join('data', 'train.csv'))"), "data/train.csv"),
    (code("DATA = Path('data')\nload(DATA / 'train.csv')"), "data/train.csv"),
    (code("DATA = 'data/'\nload(DATA + 'train.csv')"), "data/train.csv"),
    (code("for part in ['train']: load(f'data/{part}.csv')"), "data/train.csv"),
    (code("table = pd.read_csv('a.csv')\ntable.to_csv('index.json')"), "a.csv"),
    (code("def get(name='a.csv'): pass"), "a.csv"),
    (code("NAMES = {'first': 'a.csv'}\nload(NAMES['first'])"), "a.csv"),
    (code("!ls data"), DATA),
    (code("DATA = 'data'\nprepare(DATA)"), DATA),
    (code("OUT = 'a.csv'\nPath(OUT).write_text('1')"), ""),
    (code("%%writefile solutions.py\nx = 1"), ""),
    (code("data = load('x').groupby('solutions')"), ""),
    (text("![](my%20plot.png)"), "my?plot.png"),
    (text('<img src="my plot.png">'), "my?plot.png"),
    (text("[the table][1]\n\n[1]: a.csv"), "a.csv"),
    (text("Run `np.loadtxt('a.csv')`."), "a.csv"),
    (text("We will publish solutions.py later. <!-- [x](solutions.py) -->"), ""),
    (text("[elsewhere](https://example.org/solutions.py)"), ""),
    (code("# compare with solutions.py\n'''See solutions.py.'''"), ""),
    (code("plt.title('solutions'); table['data']; print('*' * 9, 'a.csv')"), ""),
    (code("os.listdir('.'); glob('*'); sys.path.append('..')"), ""),
    (code("show(f'{name}.pdf'); load(name + '.py')"), ""),
    (code("plt.savefig('my plot.png'); open('a.csv', 'w')"), ""),
    (code("!pip install solutions\n!echo solutions"), ""),
    (graded(hidden("import solutions; open('data/labels.csv')"), "other"), ""),
]


def shipped(course):
    return set(handout_of(course).files) - {"p1.ipynb"}


@pytest.mark.parametrize(("cell", "wanted"), USES, ids=[cell.source[:40] for cell, _ in USES])
def test_what_a_cell_brings_into_the_handout(tmp_path, cell, wanted):
    course = small_course(tmp_path, cell, answer("return open('solutions.py')"), files=FILES)
    assert shipped(course) == {name.replace("?", " ") for name in wanted.split()}


def test_course_toml_lists_files_folders_and_patterns(tmp_path):
    course = small_course(tmp_path, answer(), files=FILES)
    course.settings_file.write_text('[assignments.ps]\nfiles = ["data", "*.png", "a.csv"]')
    assert shipped(course) == {*DATA.split(), "my plot.png", "a.csv"}
    course.settings_file.write_text('[assignments.ps]\nfiles = ["b.csv"]')
    with pytest.raises(UserError, match=r'lists "b\.csv"'):
        shipped(course)


@pytest.mark.parametrize(
    ("setting", "value"),
    [("ignore", "['big*']"), ("include", "['*.ipynb', 'a.*']"), ("max_file_size", "1")],
)
def test_nbgrader_s_settings_keep_a_used_file_out(tmp_path, setting, value):
    course = small_course(
        tmp_path,
        code("open('a.csv'), open('big.csv')"),
        answer(),
        files={"a.csv": "1", "big.csv": "1" * 2000},
        config=f"c.CourseDirectory.{setting} = {value}",
    )
    assert shipped(course) == {"a.csv"}
    assert handout_of(course).left_out == {"big.csv": f"c.CourseDirectory.{setting}"}


def test_a_path_in_nbgrader_s_ignore_list(tmp_path):
    config = "c.CourseDirectory.ignore = ['data/labels.csv']"
    course = small_course(tmp_path, code("load('data')"), answer(), files=FILES, config=config)
    assert shipped(course) == {"data/train.csv"}


def test_links_are_followed_but_not_in_a_circle(tmp_path):
    course = small_course(tmp_path, code("open('a.csv'), os.listdir('shared')"), answer())
    write(tmp_path / "store", {"a.csv": "1"})
    (tmp_path / "store" / "up").symlink_to(tmp_path)
    (course.source(NAME) / "a.csv").symlink_to(tmp_path / "store" / "a.csv")
    (course.source(NAME) / "shared").symlink_to(tmp_path / "store")
    assert shipped(course) == {"a.csv", "shared/a.csv"}


def test_a_used_file_goes_without_its_solutions_or_not_at_all(tmp_path):
    module = answer("import key").source
    files = {"impl.py": module, "key.py": "", "page.html": module}
    course = small_course(tmp_path, code("import impl"), answer(), files=files)
    assert shipped(course) == {"impl.py"}
    stub = b"def squares(values):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert handout_of(course).files["impl.py"] == stub
    small_course(tmp_path, text("[page](page.html)"), answer())
    with pytest.raises(UserError, match=r"page\.html .* holds solutions"):
        shipped(course)


@pytest.mark.slow
def test_release_says_what_stays_out_and_clears_the_earlier_release(tmp_path, capsys):
    course = new_course(tmp_path, f'[assignments.{PCA}]\nfiles = ["extra.csv"]')
    private = ["03-pca - JupyterLab.pdf", "solutions.py", "rubric.docx", "03-pca-backup.zip"]
    write(course.source(PCA), dict.fromkeys([*private, "extra.csv"], "1"))
    write(course.release(PCA), dict.fromkeys([*private, ".ipynb_checkpoints/old.ipynb"], "1"))
    with zipfile.ZipFile(release(course, PCA)) as archive:
        names = {name.partition("/")[2] for name in archive.namelist()}
    folder = course.release(PCA)
    assert names == {f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file()}
    assert {n for n in names if "labkit" not in n} == {f"{PCA}.ipynb", f"{PCA}.checks", "extra.csv"}
    went_in, stayed_out = capsys.readouterr().out.split("Left out:")
    assert "extra.csv" in went_in
    assert [name for name in private if name in went_in or name not in stayed_out] == []
