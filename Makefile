PYTHON ?= python3
VENV ?= .venv
FILE ?= kb/tour.kb

.PHONY: run test lint build checked docs wheels test-wheel test-windows clean

run: build
	$(VENV)/bin/reasoner $(FILE)

test: build
	$(VENV)/bin/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: build
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports
	$(VENV)/bin/python tools/check_imports.py
	$(VENV)/bin/python tools/check_stubs.py

build: $(VENV)/installed
	$(VENV)/bin/python setup.py -q build_ext --inplace
	$(VENV)/bin/python -m compileall -q reasoner

# A second copy of the package, in build/checked, with assertions and the sanitizers.
checked: $(VENV)/installed
	REASONER_CHECKED=1 $(VENV)/bin/python setup.py -q build --build-lib build/checked --build-temp build/checked-objects

docs: build
	$(VENV)/bin/pip install -q 'mkdocs<2' 'mkdocs-material>=9,<10'
	$(VENV)/bin/python tools/manual.py
	$(VENV)/bin/mkdocs -q build

wheels: $(VENV)/installed
	$(VENV)/bin/pip install -q auditwheel patchelf
	$(VENV)/bin/python tools/wheels.py linux windows

test-wheel: $(VENV)/installed
	$(VENV)/bin/python tools/wheels.py try-linux

test-windows: $(VENV)/installed
	$(VENV)/bin/python tools/wheels.py try-windows

$(VENV)/installed: pyproject.toml
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['build-system']['requires'], sep='\n')" > $(VENV)/build-requirements.txt
	$(VENV)/bin/pip install -q -r $(VENV)/build-requirements.txt
	$(VENV)/bin/pip install -q --no-build-isolation -e '.[dev]'
	touch $@

clean:
	rm -rf build dist *.egg-info reasoner/built.marshal $(VENV)/installed
	find reasoner -name '*.so' -delete -o -name '*.tables' -delete
