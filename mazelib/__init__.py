"""Stacks, depth-first search and mazes, for the notebooks of this course.

The names in `__init__.pyi` are the public API. Each loads on first use, so `import mazelib` needs
neither Matplotlib nor ipywidgets. To read the algorithms, open the folder `core`.
"""

import sys

import lazy_loader

from .notebook import load_ipython_extension

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
