PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
WITHOUT_ROS := --ignore test/ros --ignore test/gazebo
TESTS ?= --numprocesses auto --dist worksteal
# Each core has a process of tests already, and NumPy's and torch's idle threads would spin on it.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

MAKEFLAGS += --no-print-directory

.PHONY: demo teach test test-newest test-lowest lint bench animation

demo: .venv/.runs
	@$(BIN)/heed demo
	@echo "Next, teach it in your browser: docs/tutorial.md takes five minutes."

teach: .venv/.runs
	$(INSTALL) --editable '.[teach]'
	@echo "Ready for a lesson: $(BIN)/heed teach lesson"

# Without Chromium, or where ROS or Gazebo cannot be installed, its tests skip and say how to get it.
test: lint
	$(ONE_THREAD) $(BIN)/pytest $(WITHOUT_ROS) $(TESTS)
	@if $(MAKE) $(ROS_BASE); then $(MAKE) test-ros test-gazebo; \
	else $(BIN)/pytest test/ros test/gazebo; fi

# The tests that need no ROS, on another PYTHON: with the newest libraries, or with the lowest that
# pyproject.toml allows. A PyTorch that PYTHON already has is used, so that it can be the CPU build.
OTHER = .venvs/$@
test-newest test-lowest:
	$(PYTHON) -m venv --clear --system-site-packages $(OTHER)
	sed -n '$(PINS)' pyproject.toml > $(OTHER)/pins.txt
	$(OTHER)/bin/pip install --quiet --no-compile --constraint $(OTHER)/pins.txt '.[test]'
	PYTHONPATH=$(CURDIR)/src $(OTHER)/bin/pytest $(WITHOUT_ROS) $(TESTS)

test-lowest: PINS := /^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2.*/p

# Ruff's cache misses a new __init__.py, which changes how other files' imports are sorted.
lint: .venv/.tests
	$(BIN)/ruff check --no-cache .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# This takes hours. Where ROS or Gazebo cannot be installed, their benchmarks say that they did not run.
bench: .venv/.tests
	$(INSTALL) --editable '.[bench]'
	-$(MAKE) ros gazebo
	$(BIN)/python -m bench

# The README's film of a lesson. It needs Chromium.
animation: .venv/.tests
	$(BIN)/python -m tools.lesson_animation docs/lesson.gif

.venv/.runs: pyproject.toml constraints.txt
	@echo "Installing Heed into .venv/"
	@$(PYTHON) -m venv .venv
	@$(INSTALL) --editable .
	@touch $@

.venv/.tests: .venv/.runs
	$(INSTALL) --editable '.[test]'
	@touch $@

include ros.mk gazebo.mk
