PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(shell find src -name '*.py' -o -name '*.pxd')
ON_ALL_CORES := --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test lint sanitize build clean

demo: build
	$(BIN)/plan domains/blocks-move/domain.pddl domains/blocks-move/sussman.pddl \
		--search astar --heuristic hplus

test: build
	$(BIN)/pytest $(ON_ALL_CORES)

lint: build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --exclude '/bench|/linux_|/workers|/ledger'
	$(BIN)/lint-imports

# The tests on a separate build that stops at a bad memory access or undefined behaviour.
# Needs gcc on Linux. Python frees little at exit, so leaks are not looked for.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED = GOALWARD_SANITIZE=1 PYTHONPATH=$(CURDIR)/build/sanitize/lib \
	LD_PRELOAD="$(shell gcc -print-file-name=libasan.so) $(shell gcc -print-file-name=libstdc++.so.6)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=16:malloc_context_size=2 \
	UBSAN_OPTIONS=print_stacktrace=1
# These cap the address space of what they start, and the sanitizer reserves terabytes.
CAPPED := tests/bench tests/cli/test_bench.py

sanitize: .venv/installed
	GOALWARD_SANITIZE=1 CFLAGS="-Og -g1 $(SANITIZERS)" $(BIN)/python setup.py --quiet build \
		--build-lib build/sanitize/lib --build-temp build/sanitize/temp
	$(SANITIZED) $(BIN)/pytest $(ON_ALL_CORES) --capture=sys $(CAPPED:%=--ignore=%) $(TESTS)

# The editable install compiles; after that, only an edit to the sources does.
build: .venv/installed
	@$(MAKE) --no-print-directory --silent .venv/built

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	@echo "Installing and compiling goalward: a few minutes, once."
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/built

.venv/built: $(SOURCES)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

clean:
	rm -rf .venv build
	find src -name '*.so' -delete
