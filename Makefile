PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
# A notebook's cells must run in order, so each file goes to one process.
PARALLEL := --numprocesses auto --maxprocesses 4 --dist loadfile
QUICK := by_hand contract runner results sweep delayed fresh_starts adapt layers self_checks \
	identify gittins table_bandit allocate

.PHONY: book pdf test types suite quick test-portable lab serve notebooks workbooks marks bench pins check-wheels test-floors

book: $(READY) ## Build the website in _build/html; a warning is an error
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going

pdf: book ## Print the whole book to _build/bandits.pdf, and offer it on the downloads page
	$(BIN)/python -m tools.pdf
	$(MAKE) book

test: $(READY) ## Lint, check types, run the tests and re-run every notebook
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(MAKE) --jobs 2 types suite

types: $(READY)
	$(BIN)/mypy

suite: $(READY)
	$(BIN)/python -m pytest $(PARALLEL)

quick: $(READY) ## Lint, and run the library's quicker tests
	$(BIN)/ruff check .
	$(BIN)/python -m pytest -q $(PARALLEL) $(QUICK:%=tests/test_%.py)

test-portable: $(READY) ## Re-run every notebook on one core, without AVX2 or AVX-512
	$(BIN)/python -m pytest -m portable

lab: $(READY) ## Open the chapters in JupyterLab
	$(BIN)/jupyter lab chapters

serve: book ## Read the website at http://127.0.0.1:8000
	$(BIN)/python -m http.server 8000 --bind 127.0.0.1 --directory _build/html

notebooks: $(READY) ## Re-execute the chapters (or NOTEBOOKS=...) and store their outputs
	$(BIN)/python -m tools.notebooks $(NOTEBOOKS)

workbooks: $(READY) ## Write the chapters without their solutions to _build/workbooks
	$(BIN)/python -m tools.workbooks _build/workbooks

marks: $(READY) ## Run students' WORKBOOKS=... and print their marks as CSV
	@$(BIN)/python -m tools.marks $(WORKBOOKS)

bench: $(READY) .venv-bench/installed ## Print the speed tables (or only SECTIONS=...)
	$(BIN)/python -m benchmarks $(SECTIONS)

test-floors: $(READY) ## Test the library and the chapters with the oldest releases that we allow
	$(BIN)/python -m venv --clear .venv-floors
	$(BIN)/uv pip install --quiet --python .venv-floors --group book $$($(BIN)/python -m tools.floors)
	$(BIN)/uv pip install --quiet --python .venv-floors --no-deps -e .
	.venv-floors/bin/python -m pytest -n auto $(or $(TESTS),tests --ignore-glob='*/test_site_*' --ignore=tests/test_nbval.py)

check-wheels: $(READY) ## Check that all installs from wheels on each platform and Python
	$(BIN)/python -m tools.platforms

pins: $(READY) ## Bring requirements.txt into line with pyproject.toml; UPGRADE="numba ..." renews those
	$(BIN)/uv pip compile pyproject.toml --group book --universal --no-annotate --quiet \
		--custom-compile-command "make pins" -o requirements.txt $(UPGRADE:%=--upgrade-package %)

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or newer is needed: make PYTHON=...')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps -e .
	$(BIN)/python -m compileall -q banditlib tools
	touch $@

.venv-bench/installed: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet -r benchmarks/requirements.txt
	touch $@
