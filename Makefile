PYTHON ?= python3
BIN := .venv/bin
# An editable install leaves this to the first import, which may not be allowed to write it.
BYTECODE := $(BIN)/python -m compileall -q arena agents envs
DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)
STUDIES := $(basename $(notdir $(shell grep -l 'import.*write_page' studies/*.py)))

.PHONY: demo install test test-slow test-bounds test-wheel test-lowest test-newest lint bench studies default-bou default-cfr default-human

demo: install
	$(BIN)/arena run demo --out $(DEMO)
	$(BIN)/arena analyze $(DEMO) --scheme agent --out $(DEMO)/evolution

install: .venv/.core

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

test-slow: .venv/.dev
	$(BIN)/pytest -n 2 -m slow

# Numba checks no bounds unless it is asked to.
test-bounds: .venv/.dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n 2 --dist loadfile -m "not wheel"

test-wheel: .venv/.dev
	$(BIN)/pytest -m wheel

test-lowest test-newest:
	.ci/versions $(@:test-%=%)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.bench
	$(BIN)/python -m benchmarks.run $(ONLY)

# Each study writes its page in docs/studies.
studies: install
	for name in $(or $(ONLY),$(STUDIES)); do $(BIN)/python -m studies.$$name || exit; done

default-bou default-cfr default-human: install
	$(BIN)/python -m studies.default_agent $(@:default-%=%)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(BYTECODE)
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,cluster]'
	$(BYTECODE)
	touch $@ .venv/.core

.venv/.bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[bench]'
	$(BYTECODE)
	touch $@ .venv/.core
