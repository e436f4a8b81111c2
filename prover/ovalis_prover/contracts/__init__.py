"""What each kind of kernel must do. A contract takes its lengths and its prime from the statics
that the library finds the kernel by, so it holds for the calls that the library makes."""

from __future__ import annotations

from collections.abc import Iterator

from .. import binary
from ..claim import Claim
from ..listing import Listing
from . import blocks, lanes, prime, programs, quadratic, rolled, rsa, rsa_ifma


def claims(processor: str, file: str, listing: Listing) -> Iterator[Claim]:
    readers = {
        "kernels.rs": (prime, rolled, programs, blocks, quadratic, rsa, rsa_ifma),
        "lanes.rs": (lanes,),
        "carryless.rs": (binary,),
    }
    for reader in readers[file]:
        yield from reader.claims(processor, listing)
