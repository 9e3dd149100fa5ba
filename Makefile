PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo test lint bench

demo: .venv/.runs
	@$(BIN)/heed demo

test: lint
	$(BIN)/pytest --ignore test/ros --numprocesses auto
	@if $(MAKE) --no-print-directory ros; then \
		bash -c 'source .ros/setup.bash && python -m pytest test/ros'; \
	else \
		$(BIN)/pytest test/ros; \
	fi

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.tests
	$(BIN)/python -m bench

.venv/.runs: pyproject.toml constraints.txt
	@echo "Installing Heed into .venv/"
	@$(PYTHON) -m venv .venv
	@$(INSTALL) --editable .
	@touch $@

.venv/.tests: .venv/.runs
	$(INSTALL) --editable '.[test]'
	@touch $@

include ros.mk
