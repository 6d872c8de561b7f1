PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)
STUDIES := $(basename $(notdir $(shell grep -l 'import.*write_page' studies/*.py)))

.PHONY: demo install test test-bounds test-wheel test-lowest test-newest lint bench studies default-bou default-cfr default-human

demo: install
	$(BIN)/arena run demo --out $(DEMO)
	$(BIN)/arena analyze $(DEMO) --scheme agent --out $(DEMO)/evolution

install: .venv/.core

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

# Numba checks no bounds unless it is asked to.
test-bounds: .venv/.dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n 2 --dist loadfile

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
	$(BIN)/python -m compileall -q arena agents envs
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,cluster]'
	touch $@ .venv/.core

.venv/.bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[bench]'
	touch $@ .venv/.core
