PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test crash-test bench lint format messages pins

run: .venv/requirements.txt
	$(BIN)/python manage.py serve --port $(PORT)

test: .venv/requirements-dev.txt
	$(BIN)/python -m pytest -n 2 --dist worksteal $(PYTEST_ARGS)

crash-test: .venv/requirements-dev.txt
	CRASH_ROUNDS=100 $(BIN)/python -m pytest tests/production/test_crashes.py

bench: .venv/requirements-dev.txt .venv/requirements-bench.txt
	@$(BIN)/python -m benchmarks $(BENCH_ARGS)

lint: .venv/requirements-dev.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check --quiet annotations/templates
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

format: .venv/requirements-dev.txt
	$(BIN)/ruff format .
	$(BIN)/djlint --reformat --quiet annotations/templates || true  # it exits with 1 after a change

# Brings the Croatian catalogue up to date with the code, and compiles it. Needs gettext.
messages: .venv/requirements.txt
	cd annotations && ../$(BIN)/python ../manage.py makemessages --locale hr --no-location --no-obsolete --no-wrap
	cd annotations && ../$(BIN)/python ../manage.py compilemessages

# Rewrites the pins from pyproject.toml, for every platform. Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --group dev -c requirements.txt -o requirements-dev.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --group bench -c requirements.txt -c requirements-dev.txt -o requirements-bench.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Prigovor needs Python 3.11 or newer. Name one with: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# The copy marks a requirements file as installed.
.venv/%.txt: %.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $<
	cp $< $@

.venv/requirements-dev.txt: .venv/requirements.txt
.PRECIOUS: $(BIN)/python
