PYTHON ?= python3
TEST := .venv-test/bin

# The tests start hundreds of Pythons, which should neither compile again nor start NumPy's threads.
unexport PYTHONDONTWRITEBYTECODE
test thorough quick: export OPENBLAS_NUM_THREADS = 1

.PHONY: lab test thorough quick lint bench notebooks pins

# Students get no nbgrader, which would add its menus to JupyterLab. So there are two environments.
lab: .venv/ready
	.venv/bin/mazelib lab notebooks $(ARGS)

# Many tests wait for a browser or a kernel, so it takes three workers to keep two cores busy.
test: .venv-test/ready
	$(TEST)/python -m pytest -q -n 3 --dist loadgroup -m "not thorough" --nbval --nbval-current-env \
		notebooks assignments tests mazelib $(ARGS)

thorough: .venv-test/ready .venv-colab/ready
	$(TEST)/python -m pytest -q -n 2 --dist loadgroup -m thorough $(ARGS)

quick: .venv-test/ready
	$(TEST)/python -m pytest -q -n 2 --dist loadgroup -m "not slow and not thorough" $(ARGS)

lint: .venv-test/ready
	$(TEST)/ruff check .
	$(TEST)/ruff format --check .
	$(TEST)/mypy

bench: .venv-test/ready .venv-peer/ready
	$(TEST)/pip install -q birdseye
	$(TEST)/python tests/benchmarks/features.py
	$(TEST)/python tests/benchmarks/speed.py .venv-peer/bin/python
	$(TEST)/python tests/benchmarks/watching.py
	$(TEST)/python tests/benchmarks/player.py
	$(TEST)/python tests/benchmarks/whole_class.py

notebooks: .venv-test/ready
	$(TEST)/python tests/support/refresh_notebooks.py $(LESSONS)

# Binder gets a copy, because `-r ../requirements.txt` would cost it its cached layer.
# Each version must have a wheel for the laptops that pyproject.toml lists under [tool.uv].
pins: .venv-test/ready
	$(TEST)/pip install -q uv
	head -n 1 requirements.txt > binder/requirements.txt
	$(TEST)/uv pip compile -q --universal --python-version 3.11 --only-binary :all: \
		--no-header --no-annotate pyproject.toml >> binder/requirements.txt
	cp binder/requirements.txt requirements.txt

.venv/ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install -q -r requirements.txt -e .
	touch $@

.venv-test/ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-test
	$(TEST)/pip install -q --no-compile -r requirements.txt -e ".[instructor,test]"
	touch $@

# Colab's versions first, and then this package, which must change none of them.
.venv-colab/ready: tests/data/colab.txt pyproject.toml
	$(PYTHON) -m venv --clear .venv-colab
	.venv-colab/bin/pip install -q --no-compile -r tests/data/colab.txt
	.venv-colab/bin/pip install -q --no-compile -e .
	touch $@

# The unrelated library that has the same import name, for the benchmark to race.
.venv-peer/ready:
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install -q mazelib==0.9.16
	touch $@
