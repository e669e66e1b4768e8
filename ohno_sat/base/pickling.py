"""Pickle work for another process, with any code that exists only in this one."""

import functools
import io
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle

_CACHED = type(functools.cache(len))


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """cloudpickle sends a cached function by name, which fails for one from a notebook."""
        if type(obj) is _CACHED and (
            obj.__module__ == "__main__" or obj.__module__ not in sys.modules
        ):
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        return super().reducer_override(obj)


def shipped(work: object) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream).dump(work)
    return stream.getvalue()
