"""What the Dockerfile and the manual rely on. The image itself is not built here."""

import shlex
import tomllib
from pathlib import Path

from autograder.commands.cli import commands

ROOT = Path(__file__).parents[2]


def test_the_build_gets_all_that_the_wheel_needs_and_no_course():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    project, wheel = settings["project"], settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"], *project["license-files"]}
    needed |= {project["readme"], "pyproject.toml", "requirements.txt"}
    lines = (ROOT / ".dockerignore").read_text("utf-8").splitlines()
    assert "*" in lines
    assert {line[1:] for line in lines if line.startswith("!")} == needed


def test_the_manual_s_line_is_a_valid_command(tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "instructor.md").read_text("utf-8")
    (line,) = [line for line in manual.splitlines() if line.startswith("docker run")]
    name, *arguments = shlex.split(line.partition(" lowrank ")[2])
    monkeypatch.chdir(tmp_path)
    Path("download.zip").touch()
    assert commands.commands[name].make_context(name, arguments).params["course"] == Path("course")
