PYTHON ?= python3
BUDGET ?= cpu
BIN := .venv/bin
FOLDERS := corpus corpus/formats embeddings features ranking evaluation evaluation/classics training pipeline
STAGE := $(BIN)/python -P -m pairrank.pipeline
CHOOSE := $(BIN)/python -P -m pairrank.pipeline.choose
NEEDS_DATA = @test -n "$(DATA)" || { echo "name the data folder: make $@ DATA=folder (see docs/benchmarks.md)"; exit 2; }

.PHONY: setup run europarl compare transformers classics default-model bench test lint

setup: .venv/pipeline

# torch is large, so only the targets that run a transformer install it.
.venv/pipeline .venv/transformers: pyproject.toml constraints.txt | .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev,$(@F)]'
	touch $@

.venv:
	$(PYTHON) -m venv .venv

run: setup
	$(CHOOSE) dataset=quickstart data= compare=[] transformers=[]
	$(BIN)/dvc repro
	@$(STAGE) show

europarl: setup
	$(CHOOSE) dataset=europarl data="$(DATA)" compare=[] transformers=[]
	$(BIN)/dvc repro
	@$(STAGE) show

# Adds LaBSE to the data set that ran last.
compare: setup .venv/transformers
	$(CHOOSE) compare=[labse]
	$(BIN)/dvc repro

# Adds XLM-R to the Europarl run. Without DATA, that keeps the data it had.
transformers: setup .venv/transformers
	$(CHOOSE) dataset=europarl $(if $(DATA),data="$(DATA)") transformers=[$(BUDGET)]
	$(BIN)/dvc repro
	@cat reports/europarl/transformers/$(BUDGET)/README.md

classics: setup .venv/transformers
	$(NEEDS_DATA)
	cd classics && ../$(CHOOSE) corpora="$(DATA)"
	$(BIN)/dvc repro classics/dvc.yaml

default-model: setup .venv/transformers
	$(NEEDS_DATA)
	$(STAGE) default_model "$(DATA)"

bench: setup .venv/transformers
	$(NEEDS_DATA)
	$(BIN)/python benchmarks/accuracy.py "$(DATA)"
	$(BIN)/python benchmarks/speed.py "$(DATA)"
	$(BIN)/python benchmarks/scale.py "$(DATA)"
	$(BIN)/python benchmarks/search.py "$(DATA)"
	$(BIN)/python benchmarks/serve.py "$(DATA)"
	$(BIN)/python benchmarks/rerank.py "$(DATA)"

test: setup .venv/transformers
	$(BIN)/pytest

# mypy and import-linter cannot follow setuptools' package-dir, so they read a tree of links.
lint: setup
	rm -rf build/typing
	mkdir -p build/typing/pairrank
	for file in pairrank/*.py pairrank/web/*.py $(FOLDERS:%=%/*.py); do \
		link=build/typing/pairrank/$${file#pairrank/}; mkdir -p $$(dirname $$link); ln -s "$(CURDIR)/$$file" $$link; done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd build/typing && ../../$(BIN)/lint-imports ../../pyproject.toml --no-cache
