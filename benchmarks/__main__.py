"""Run every benchmark, one after another. Each is also a module that runs by itself."""

import compileall
import subprocess
import sys

import autograder
import labkit
import solutions

for package in (autograder, labkit, solutions):
    compileall.compile_dir(package.__path__[0], quiet=1)
names = "grading run_all scaling marking everyday fitters site reading workbook"
for name in names.split():
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
