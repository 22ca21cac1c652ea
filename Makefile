# Every target first installs what it needs into .venv. PYTHON must be 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin
RUN := PATH="$(CURDIR)/$(BIN):$$PATH"

.PHONY: lab test test-library bench
.PRECIOUS: .venv/installed-%

lab: .venv/installed-course  ## Open the course in JupyterLab
	$(RUN) jupyter lab --allow-root --LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb

test: .venv/installed-dev  ## Run every check
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) pytest
	$(RUN) pytest --nbval notebooks/*.ipynb
	$(RUN) pytest --nbval-lax solutions/*/*.ipynb

test-library: .venv/installed-dev  ## Test the library alone
	$(RUN) pytest robustlib tests/library

bench: .venv/installed-bench  ## Time the library beside its peers; DATA=DIR uses outside data
	$(RUN) python -m benchmarks $(if $(DATA),--data "$(DATA)")

.venv/installed-%: pyproject.toml constraints.txt
	@echo "Installing into .venv, which takes a minute or two the first time"
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@
