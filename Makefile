# Every target does its own set-up. PYTHON picks the interpreter for a new environment.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
export PYTHON

.PHONY: demo test lint bench docs site ports constraints system-run system-test system-bench system-ports

demo: .venv/run.done
	$(BIN)/vivant render aquarium -o out/aquarium.mp4 --size 1080p --duration 12

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/dev.done node_modules/.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

# `make bench ONLY="crowds export"` runs some of the modules in bench/.
bench: .venv/bench.done node_modules/.done bench/pages/node_modules/.done
	$(BIN)/python -m bench $(ONLY) --json out/bench.json

# Windows under Wine, aarch64 under QEMU, and wheels. `ONLY=` picks from windows, aarch64 and wheels.
ports: .venv/dev.done | system-ports
	$(BIN)/python -m scripts.ports $(ONLY)

# Writes the generated pages and their pictures.
docs: .venv/dev.done
	$(BIN)/python -m scripts.reference
	$(BIN)/python -m scripts.gallery
	$(BIN)/python -m scripts.field_pictures

site: .venv/run.done
	$(BIN)/vivant web gallery -o out/site

# Pins today's versions, for every Python and system that we support.
constraints: .venv/dev.done
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --group bench --universal \
		--python-version 3.11 --no-header --no-annotate --quiet --output-file constraints.txt

system-run system-test system-bench system-ports:
	@sh scripts/system-packages.sh $(@:system-%=%)

.venv/run.done: pyproject.toml constraints.txt | system-run
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/dev.done: .venv/run.done | system-test
	$(PIP) --upgrade pip
	$(PIP) --editable ".[cluster,gpu,heic,notebook,psd]" --group dev
	@touch $@

.venv/bench.done: .venv/dev.done | system-bench
	$(PIP) --group bench
	@touch $@

node_modules/.done: package.json | system-test
	npm install --no-audit --no-fund
	@touch $@

bench/pages/node_modules/.done: bench/pages/package.json | system-test
	cd bench/pages && npm install --no-audit --no-fund --no-package-lock --ignore-scripts
	@touch $@
