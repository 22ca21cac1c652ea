# `make lab` installs what the course needs into VENV, once, and opens JupyterLab.
# PYTHON must be 3.11 or newer.
PYTHON ?= python3
VENV ?= .venv

.PHONY: lab

# PYTHONPATH picks this folder's library, even in the environment of an earlier week.
lab: $(VENV)/installed
	. "$(VENV)/bin/activate" && PYTHONPATH="$(CURDIR)" jupyter lab

$(VENV)/installed: pyproject.toml constraints.txt
	test -x "$(VENV)/bin/python" || $(PYTHON) -m venv "$(VENV)"
	"$(VENV)/bin/python" -m pip install --constraint constraints.txt --editable ".[course]"
	touch "$@"
