"""Runs a claim's proof within a time limit, and says what became of each property."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from . import graph
from .claim import Claim
from .failure import ARITHMETIC, PROPERTIES, Unproved
from .listing import Listing

PROVED = "proved"
MAX_SECONDS = 900


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """Raises `TimeoutError` in the block once the time is up."""

    def give_up(*_: object) -> None:
        raise TimeoutError(f"no answer in {seconds} s")

    sys.setrecursionlimit(10_000)
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    # A graph has millions of objects and no cycles.
    gc.disable()
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        graph.forget()
        gc.enable()


def attempt(claim: Claim, listing: Listing, seconds: float = MAX_SECONDS) -> dict[str, str]:
    """For each property, `PROVED` or why not."""
    results = dict.fromkeys(PROPERTIES, PROVED)
    try:
        with limited(seconds):
            count = 0
            for run in claim.runs(listing):
                count += 1
                try:
                    if results[ARITHMETIC] == PROVED:
                        run.check()
                except Unproved as failure:
                    results[ARITHMETIC] = str(failure)
                graph.forget()
            if not count:
                raise Unproved("its contract has no case")
    except Unproved as failure:
        stopped = f"not reached: {failure}"
        return dict.fromkeys(PROPERTIES, stopped) | {failure.property: str(failure)}
    except TimeoutError as cause:
        return dict.fromkeys(PROPERTIES, f"timed out: {cause}")
    return results
