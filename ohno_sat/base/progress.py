"""A progress bar with the time remaining, for terminals and notebooks."""

import sys
import warnings
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def with_progress(items: Iterable[T], total: int, shown: bool | None, done: int = 0) -> Iterable[T]:
    """With ``shown`` None, the bar appears only where somebody can watch it."""
    if shown is None:
        shown = sys.stderr.isatty() or "ipykernel" in sys.modules
    if not shown:
        return items
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a notebook without widgets gets the text bar
        from tqdm.auto import tqdm
    return tqdm(items, total=total, initial=done, unit="trial", smoothing=0.05)
