PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(shell find src -name '*.py' -o -name '*.pxd')

.PHONY: demo test lint build clean

demo: build
	$(BIN)/plan domains/blocks-move/domain.pddl domains/blocks-move/sussman.pddl \
		--search astar --heuristic hplus

test: build
	$(BIN)/pytest

lint: build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The editable install compiles; after that, only an edit to the sources does.
build: .venv/installed
	@$(MAKE) --no-print-directory --silent .venv/built

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	@echo "Installing and compiling goalward: about two minutes, once."
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/built

.venv/built: $(SOURCES)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

clean:
	rm -rf .venv build
	find src -name '*.so' -delete
