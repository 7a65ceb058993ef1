PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint pins vendor

demo: $(INSTALLED)
	$(BIN)/python manage.py demo

test: $(INSTALLED)-test
	$(BIN)/python -m pytest -n auto --maxprocesses 4

lint: $(INSTALLED)-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	HYBRIDMARKET_HOME=.venv/lint-data $(BIN)/python manage.py makemigrations --check --dry-run

$(INSTALLED): requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(INSTALLED)-test: $(INSTALLED) requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

# After changing a dependency in pyproject.toml. Needs uv.
PIN := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(PIN) -o requirements.txt
	$(PIN) --extra dev -c requirements.txt -o requirements-dev.txt

# Only needed to upgrade a browser library, after editing static/vendor/package.json.
vendor:
	cd static/vendor && npm install --no-package-lock --ignore-scripts && mkdir -p bootstrap htmx uplot \
	&& cp node_modules/bootstrap/dist/css/bootstrap.min.css node_modules/bootstrap/LICENSE bootstrap/ \
	&& cp node_modules/htmx.org/dist/htmx.min.js node_modules/htmx.org/LICENSE htmx/ \
	&& cp node_modules/uplot/dist/uPlot.esm.js node_modules/uplot/dist/uPlot.min.css node_modules/uplot/LICENSE uplot/ \
	&& cp node_modules/axe-core/axe.min.js node_modules/axe-core/LICENSE ../../tests/browser/axe/ \
	&& rm -r node_modules
