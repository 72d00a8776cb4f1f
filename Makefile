PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench pictures

run: .venv/installed
	$(BIN)/mlviz $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m tests.browser.find_chromium
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint mlviz
	npx prettier --check "mlviz/**/*.{js,css}"

bench: .venv/installed-dev
	$(BIN)/pip install --quiet --group bench
	$(BIN)/python -m benchmarks

pictures: .venv/installed-dev
	$(BIN)/python -m tests.browser.pictures

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --group dev
	touch $@

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@
