name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 35
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: .ci/run
      - run: make thorough
        env:
          MAZELIB_NEEDS_BROWSER: 1

  # Without Landlock, the audit hook alone confines students' code.
  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt -e ".[instructor,test]"
      - run: python -m pytest -q -n auto --dist loadgroup -m "not slow"
      - run: python -m pytest -q -n auto --dist loadgroup -m slow tests/course tests/running

  # Tracing and pickling lean on details that change from one Python to the next.
  # Ubuntu 24.04 has 3.12.3, whose comprehensions are easy to disturb.
  other-pythons:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        python: ["3.12.3", "3.x"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
          cache: pip
      - run: pip install -e ".[test]"
      - run: >-
          python -m pytest -q -n auto mazelib/running mazelib/watching mazelib/checking
          tests/running tests/watching tests/checking

  # The runner comes with Firefox and geckodriver.
  firefox:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      MAZELIB_NEEDS_FIREFOX: 1
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install -r requirements.txt -e ".[test]"
      - run: python -m pytest -q tests/browser/test_firefox.py
