# Paths are relative throughout, so that the checkout may lie in a folder whose name has a space.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4

.PHONY: all book demo test quick exhaustive lint compiled benchmark pins clean

all: book demo
	@echo
	@echo "Read the book:         $(BIN)/lowrank book --serve"
	@echo "  or, with no search:  _build/html/index.html"
	@echo "See a graded class:    _build/demo/results/03-pca/report.html"

# Made only once: a second run with another Python would leave a mix of the two.
$(BIN)/pip:
	$(PYTHON) -m venv --clear .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

book demo: .venv/installed
	$(BIN)/python -m autograder $@

lint: .venv/installed
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/deptry .

# Tests start many processes, and each would otherwise compile the source again.
compiled: .venv/installed
	$(BIN)/python -m compileall -q autograder labkit solutions

test: lint compiled
	$(PYTEST)

quick: lint compiled
	$(PYTEST) -m "not slow"

exhaustive: lint compiled
	$(PYTEST) --exhaustive --seeds 100

benchmark: .venv/installed
	$(BIN)/python -m benchmarks

# Needs uv. One file serves Python 3.11 to 3.13 on every system.
pins:
	uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" --output-file requirements.txt

clean:
	rm -rf _build
