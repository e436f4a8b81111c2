"""Public-key cryptography on every curve, for test benches and prototypes.

>>> key = generate_private_key("brainpoolP256r1")
>>> key.public_key().verify(key.sign(b"message"), b"message")
"""

from ._ovalis import (
    G2,
    Count,
    Curve,
    DecryptionFailed,
    Error,
    Gt,
    InvalidInput,
    InvalidSignature,
    LegacyRequired,
    PasswordError,
    Point,
    PrivateKey,
    PublicKey,
    Scalar,
    Unsupported,
    __version__,
    curves,
    generate_private_key,
    load_private_key,
    load_public_key,
    pair,
    schemes,
)

__all__ = [
    "G2",
    "Count",
    "Curve",
    "DecryptionFailed",
    "Error",
    "Gt",
    "InvalidInput",
    "InvalidSignature",
    "LegacyRequired",
    "PasswordError",
    "Point",
    "PrivateKey",
    "PublicKey",
    "Scalar",
    "Unsupported",
    "__version__",
    "curves",
    "generate_private_key",
    "load_private_key",
    "load_public_key",
    "pair",
    "schemes",
]
