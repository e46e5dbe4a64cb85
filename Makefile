PYTHON_VERSION := $(shell cat .python-version)
BIN := .venv/bin
UV := $(or $(shell command -v uv),$(CURDIR)/.uv/bin/uv)
INSTALL := "$(UV)" pip install --python $(BIN)/python --only-binary :all: --compile-bytecode
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version $(PYTHON_VERSION) \
	--only-binary :all: --emit-build-options --fork-strategy fewest --no-annotate \
	--custom-compile-command "make pins"

.PHONY: run test test-install lint bench pins screenshots stub uv-available

# Serve on 127.0.0.1. Options go in ARGS, as in: make run ARGS="--port 8060"
run: .venv/requirements.installed
	$(BIN)/python app.py $(ARGS)

test: .venv/requirements-dev.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# Build the last commit, and serve it from a wheel, a git URL and a clone without links.
test-install: .venv/requirements-dev.installed
	$(BIN)/pytest -m install tests/install

lint: .venv/requirements-dev.installed node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# make bench [GRAPHS=directory] [AREAS="centrality layouts"]
bench: .venv/requirements-dev.installed .venv/requirements-bench.installed
	$(BIN)/python -m benchmarks $(AREAS) $(if $(GRAPHS),--graphs "$(GRAPHS)")

screenshots: .venv/requirements-dev.installed
	$(BIN)/python -m tools.screenshots

# Write eigencut/__init__.pyi from the declarations.
stub: .venv/requirements-dev.installed
	$(BIN)/python -m tools.write_stub
	$(BIN)/ruff check --quiet --fix eigencut/__init__.pyi
	$(BIN)/ruff format --quiet eigencut/__init__.pyi

# Write the pins from pyproject.toml. They keep their versions unless ARGS=--upgrade.
pins: .venv/requirements-dev.installed
	$(COMPILE) pyproject.toml --group dev -o requirements-dev.txt $(ARGS)
	$(COMPILE) pyproject.toml --constraints requirements-dev.txt -o requirements.txt
	$(COMPILE) --group bench --constraints requirements-dev.txt -o requirements-bench.txt $(ARGS)

# A .venv whose interpreter is missing or has another version is out of date, whatever its timestamps.
ifneq ($(shell $(BIN)/python -c 'import sysconfig; print(sysconfig.get_config_var("LDVERSION"))' 2>/dev/null),$(PYTHON_VERSION))
.PHONY: .venv/pyvenv.cfg
endif
.venv/pyvenv.cfg: | uv-available
	@"$(UV)" venv --quiet --clear --no-project --python $(PYTHON_VERSION) .venv || { \
		echo "Eigencut needs Python $(PYTHON_VERSION): install it from https://www.python.org/downloads/ or with" \
			"your package manager, so that python$(PYTHON_VERSION) is on PATH." >&2; exit 1; }

# With pip, so that `pip install` in the activated environment installs there.
.venv/%.installed: %.txt .venv/pyvenv.cfg | uv-available
	$(INSTALL) --quiet --requirements $< pip --editable .
	touch $@

# Any python3 can install uv. It runs in /, because pyenv's python3 fails here if it lacks .python-version.
uv-available:
	@test -x "$(UV)" || { cd / && python3 -m venv "$(CURDIR)/.uv" \
		&& "$(CURDIR)/.uv/bin/python" -m pip install --quiet --only-binary :all: uv; } || { \
		echo "Eigencut installs with uv: see https://docs.astral.sh/uv/getting-started/installation/" >&2; exit 1; }

node_modules/.package-lock.json: package-lock.json
	npm ci
