"""Proves the kernels for binary fields, which are the generated file `carryless.rs`.

Trusted: the Rust compiler, the models of the intrinsics, and the library's `word_product` and
`spread`.
"""

from .declarations import claims
from .mutants import mutations

__all__ = ["claims", "mutations"]
