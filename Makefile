PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PAGES := libs/tapete_runtime/web/built/index.html
# Without Node, the TypeScript is left out and all else works.
HAS_NODE := $(shell node -e 'console.log(parseInt(process.versions.node) >= 20 ? "yes" : "")' 2>/dev/null)

.PHONY: install typescript demo run test test-every-game floors chaos chaos-pests chaos-upgrade chaos-sabotages bench fuzz lint format protos docs release-data constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv pip install --quiet --python .venv --constraint constraints.txt --editable '.[dev]'
	touch $@

node_modules/.installed: package-lock.json
	npm ci --loglevel=error
	touch $@

# Building is also what checks the types.
typescript: $(if $(HAS_NODE),node_modules/.installed)
	$(if $(HAS_NODE),npm run --silent build,@echo "The TypeScript is left out: it needs Node.js 20.19 or later.")

$(PAGES): package-lock.json $(shell find apps/web/src apps/web/public apps/web/index.html apps/web/console protos libs/tapete_client/words/*.json \
		libs/typescript/src -name gen -prune -o -type f -print)
	$(MAKE) typescript

demo: install
	$(BIN)/tapete demo

run: install $(PAGES)
	TAPETE_MONEY__REWARD=$${TAPETE_MONEY__REWARD-50} TAPETE_MONEY__TOP_UP=$${TAPETE_MONEY__TOP_UP-1000} $(BIN)/tapete up

test: install typescript
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder --durations 20

floors: install
	tools/scripts/check_floors.sh

test-every-game: install typescript
	$(BIN)/pytest --numprocesses 3 --dist worksteal -m every_game tests/terminal
	WEB_EVERY_MOVE=1 $(BIN)/pytest --numprocesses 2 --dist loadfile tests/browser/games

chaos: install
	tools/scripts/install_servers.sh
	-tools/scripts/install_servers.sh ip nft
	$(BIN)/python -m chaos --windows 6 --hosts if-allowed

chaos-pests: install
	tools/scripts/install_servers.sh
	$(BIN)/python -m chaos --pests --report build/chaos-pests.json

chaos-upgrade: install
	tools/scripts/install_servers.sh
	$(BIN)/python -m chaos --upgrade --report build/chaos-upgrade.json

chaos-sabotages: install
	tools/scripts/install_servers.sh ip nft
	$(BIN)/pytest -m slow_chaos tests/chaos

fuzz: install
	$(BIN)/python -m fuzz

lint: install typescript
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/buf lint protos
	$(BIN)/buf format --diff --exit-code protos
	$(if $(HAS_NODE),npm run --silent lint)

format: install $(if $(HAS_NODE),node_modules/.installed)
	$(BIN)/ruff format --quiet .
	$(BIN)/ruff check --quiet --fix .
	$(BIN)/buf format --write protos
	$(if $(HAS_NODE),npm run --silent format)

protos: install
	tools/scripts/generate_protos.sh libs
	$(MAKE) docs

docs: install
	$(BIN)/python tools/scripts/api_reference.py docs
	$(BIN)/python tools/scripts/settings_reference.py > docs/settings.md

release-data: install
	$(BIN)/python -m tests.operations.release_data

constraints: install
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

bench: install
	tools/scripts/install_servers.sh
	$(BIN)/python -m benchmarks.speed $(PARTS) $(if $(PEERS),--peers $(PEERS))
