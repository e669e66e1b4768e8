"""The frontier counter of the 0h n0 family: compiled if it was built, else in plain Python."""

import importlib
from typing import Any

Engine: Any
try:
    Engine = importlib.import_module("ohno_sat.kernel.compiled").Engine
    COMPILED = True
except ImportError:
    Engine = importlib.import_module("ohno_sat.kernel.fallback").Engine
    COMPILED = False
