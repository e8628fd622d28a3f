PYTHON ?= python3
REPO ?= examples/demo
BIN := .venv/bin

.PHONY: run test lint

run: .venv/installed
	@$(BIN)/verifier run --exit-zero "$(REPO)"

test: .venv/installed-dev
	$(BIN)/pytest --quiet --numprocesses auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q verifier
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q verifier
	@touch $@ .venv/installed
