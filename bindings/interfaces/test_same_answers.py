"""The command, Rust, Python and C give one answer to each question, and it is the right one.

Expected bytes come from pyca/cryptography, and from python-ecdsa on the curves that it lacks.
"""

import base64
import hashlib
import json

import ecdsa
import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, padding, rsa, x25519

from drivers import INTERFACES
from drivers import Question as Q

MESSAGE, SEED, SCALAR = b"sample", bytes(range(32)), int.from_bytes(bytes(range(1, 24)), "big")
SHA1, SHA256, SHA384 = hashes.SHA1(), hashes.SHA256(), hashes.SHA384()


def pem(key):
    form = serialization.PrivateFormat.PKCS8
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption())


def public_pem(key):
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(serialization.Encoding.PEM, form)


def bare(number, length=32):
    return number.to_bytes(length, "big").hex().encode()


def jwk(**members):
    d = base64.urlsafe_b64encode(SCALAR.to_bytes(32, "big")).rstrip(b"=").decode()
    return json.dumps({"kty": "EC", "crv": "P-256", "d": d, **members}).encode()


def rfc6979(key, hash):
    return key.sign(MESSAGE, ec.ECDSA(hash, deterministic_signing=True))


def digest(name):
    return hashlib.new(name, MESSAGE).digest()


def numsp256t1():
    """Its Weierstrass form, as the key files of version 0.1.0 give it."""
    a = 0xDCB81F1A4360D3429892213FCF3CD9F9EE00322606860044FE1111D0ED4E2F2F
    b = 0xEC0E4D4BA7A03705F948DC20F42A681F34E584CD5611209285584E6AE0DD8138
    x = 0x4E345E19E06E104B092F96C444CCA2A4C4492C38467A134CA9438E17ED4BCC13
    y = 0x1362AED77A8350F2810BEA97DE9279D95323CDCF7772CD13998BE4E490250B00
    n = 0x3FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFBE6AA55AD0A6BC64E5B84E6F1122B4AD
    curve = ecdsa.ellipticcurve.CurveFp(2**256 - 189, a, b, 4)
    return ecdsa.curves.Curve("", curve, ecdsa.ellipticcurve.PointJacobi(curve, x, y, 1, n), None)


P192, P256, P384 = (
    ec.derive_private_key(SCALAR, curve)
    for curve in [ec.SECP192R1(), ec.SECP256R1(), ec.SECP384R1()]
)
PEER = ec.derive_private_key(7, ec.SECP256R1())
ED25519 = ed25519.Ed25519PrivateKey.from_private_bytes(SEED)
ED448 = ed448.Ed448PrivateKey.from_private_bytes(bytes(range(57)))
X25519, X_PEER = (x25519.X25519PrivateKey.from_private_bytes(s) for s in [SEED, SEED[::-1]])
RSA, WEAK_RSA = rsa.generate_private_key(65537, 2048), rsa.generate_private_key(65537, 1024)
NUMS, NUMS_PEER, NUMS_SHARED = (
    ecdsa.SigningKey.from_secret_exponent(k, numsp256t1(), hashlib.sha256)
    for k in [SCALAR, 7, 7 * SCALAR]
)

FIXED = ("deterministic",)
ECDSA, EDDSA = rfc6979(P256, SHA256), ED25519.sign(MESSAGE)
PKCS1 = RSA.sign(MESSAGE, padding.PKCS1v15(), SHA256)
PSS = RSA.sign(MESSAGE, padding.PSS(padding.MGF1(SHA256), 0), SHA256)
WEAK_PKCS1 = WEAK_RSA.sign(MESSAGE, padding.PKCS1v15(), SHA256)
PADDED_SHA1, TEXT_DIGEST = bytes(12) + digest("sha1"), b"Zz" * 32
NUMS_KEY = {"key": bare(SCALAR), "curve": "numsp256t1"}


def point(key):
    return key.verifying_key.to_string("uncompressed")


TABLE = {
    # The curve gives the algorithm, and the size gives the hash function.
    "P-256 signs with SHA-256": (Q("sign", pem(P256), flags=FIXED), ECDSA),
    "P-384 signs with SHA-384": (Q("sign", pem(P384), flags=FIXED), rfc6979(P384, SHA384)),
    "a named hash": (Q("sign", pem(P256), hash="sha384", flags=FIXED), rfc6979(P256, SHA384)),
    "Ed25519 signs with EdDSA": (Q("sign", pem(ED25519)), EDDSA),
    "so does a bare key": (Q("sign", SEED.hex().encode(), "Ed25519"), EDDSA),
    "Ed448 signs with EdDSA": (Q("sign", pem(ED448)), ED448.sign(MESSAGE)),
    "RSA signs with PSS": (Q("sign", pem(RSA), flags=FIXED), PSS),
    "or with PKCS #1": (Q("sign", pem(RSA), flags=("pkcs1",)), PKCS1),
    "ECDSA verifies": (Q("verify", public_pem(P256), signature=ECDSA), "valid"),
    "EdDSA verifies": (Q("verify", public_pem(ED25519), signature=EDDSA), "valid"),
    "PSS is detected": (Q("verify", public_pem(RSA), signature=PSS), "valid"),
    "PKCS #1 is detected": (Q("verify", public_pem(RSA), signature=PKCS1), "valid"),
    "a padding is required": (
        Q("verify", public_pem(RSA), signature=PSS, flags=("pkcs1",)),
        "invalid",
    ),
    "another ECDSA message": (Q("verify", public_pem(P256), data=b"x", signature=ECDSA), "invalid"),
    "another EdDSA message": (
        Q("verify", public_pem(ED25519), data=b"x", signature=EDDSA),
        "invalid",
    ),
    "another RSA message": (Q("verify", public_pem(RSA), data=b"x", signature=PSS), "invalid"),
    "ECDH": (
        Q("derive", pem(P256), data=public_pem(PEER)),
        P256.exchange(ec.ECDH(), PEER.public_key()),
    ),
    "X25519": (
        Q("derive", pem(X25519), data=public_pem(X_PEER)),
        X25519.exchange(X_PEER.public_key()),
    ),
    # Keys for numsp256t1 are on its Weierstrass form.
    "a NUMS public key": (Q("public", **NUMS_KEY), point(NUMS)),
    "a NUMS signature": (
        Q("sign", **NUMS_KEY, flags=(*FIXED, "raw")),
        NUMS.sign_deterministic(MESSAGE),
    ),
    "a NUMS verdict": (
        Q("verify", point(NUMS), "numsp256t1", signature=NUMS.sign(MESSAGE)),
        "valid",
    ),
    "a NUMS secret": (Q("derive", **NUMS_KEY, data=point(NUMS_PEER)), point(NUMS_SHARED)[1:33]),
    # What a kind of key cannot do.
    "X25519 does not sign": (Q("sign", pem(X25519)), "refused"),
    "nor verify": (Q("verify", public_pem(X25519), signature=EDDSA), "refused"),
    "Ed25519 does not agree": (Q("derive", pem(ED25519), data=public_pem(ED25519)), "refused"),
    "nor encrypt": (Q("encrypt", public_pem(ED25519)), "refused"),
    "RSA does not agree": (Q("derive", pem(RSA), data=public_pem(RSA)), "refused"),
    "nor run ECIES": (Q("encrypt", public_pem(RSA)), "refused"),
    "two curves": (Q("derive", pem(P256), data=public_pem(P384)), "refused"),
    "Ed25519 has no ECDSA": (Q("sign", pem(ED25519), flags=("ecdsa",)), "refused"),
    "nor a low s": (Q("sign", pem(ED25519), flags=("low_s",)), "refused"),
    "nor another hash": (Q("sign", pem(ED25519), hash="sha256"), "refused"),
    "ECDSA has no padding": (Q("sign", pem(P256), flags=("pkcs1",)), "refused"),
    "SM2 has no default": (Q("sign", bare(SCALAR), "SM2"), "unsupported"),
    # What is weak needs to be asked for.
    "P-192 signing": (Q("sign", pem(P192)), "legacy"),
    "P-192 allowed": (Q("sign", pem(P192), flags=(*FIXED, "legacy")), rfc6979(P192, SHA256)),
    "SHA-1 signing": (Q("sign", pem(P256), hash="sha1"), "legacy"),
    "RSA-1024 signing": (Q("sign", pem(WEAK_RSA)), "legacy"),
    "P-192 agreeing": (Q("derive", pem(P192), data=public_pem(P192)), "legacy"),
    "P-192 encrypting": (Q("encrypt", public_pem(P192)), "legacy"),
    "a P-192 match": (Q("verify", public_pem(P192), signature=rfc6979(P192, SHA256)), "legacy"),
    "a P-192 mismatch": (Q("verify", public_pem(P192), signature=rfc6979(P192, SHA1)), "invalid"),
    "an RSA-1024 match": (Q("verify", public_pem(WEAK_RSA), signature=WEAK_PKCS1), "legacy"),
    "RSA-1024 allowed": (
        Q("verify", public_pem(WEAK_RSA), signature=WEAK_PKCS1, flags=("legacy",)),
        "valid",
    ),
    # A digest tells its hash function by its length.
    "a SHA-384 digest": (
        Q("sign", pem(P256), data=digest("sha384"), flags=(*FIXED, "prehashed")),
        rfc6979(P256, SHA384),
    ),
    "an RSA digest": (
        Q("verify", public_pem(RSA), data=digest("sha256"), signature=PKCS1, flags=("prehashed",)),
        "valid",
    ),
    "an RSA digest of SHA-3": (
        Q(
            "verify",
            public_pem(RSA),
            data=digest("sha3_256"),
            hash="sha3-256",
            flags=("prehashed",),
            signature=RSA.sign(MESSAGE, padding.PKCS1v15(), hashes.SHA3_256()),
        ),
        "valid",
    ),
    "signing padded SHA-1": (
        Q("sign", pem(P256), data=PADDED_SHA1, flags=("prehashed",)),
        "legacy",
    ),
    "verifying padded SHA-1": (
        Q(
            "verify",
            public_pem(P256),
            data=PADDED_SHA1,
            signature=rfc6979(P256, SHA1),
            flags=("prehashed",),
        ),
        "legacy",
    ),
    "a digest in base64": (Q("sign", pem(P256), data=TEXT_DIGEST, flags=("prehashed",)), "refused"),
    "a digest of no function": (
        Q(
            "verify",
            public_pem(P256),
            data=digest("sha256")[:31],
            signature=ECDSA,
            flags=("prehashed",),
        ),
        "refused",
    ),
    # A key's restrictions choose its default, and bind it.
    "alg chooses the hash": (Q("sign", jwk(alg="ES384"), flags=FIXED), rfc6979(P256, SHA384)),
    "alg forbids another": (Q("sign", jwk(alg="ES384"), hash="sha256"), "refused"),
    "also in verifying": (Q("verify", jwk(alg="ES384"), signature=ECDSA, hash="sha256"), "refused"),
    "use sig does not agree": (Q("derive", jwk(use="sig"), data=public_pem(PEER)), "refused"),
    "nor as the peer": (Q("derive", pem(PEER), data=jwk(use="sig")), "refused"),
    "nor is encrypted to": (Q("encrypt", jwk(use="sig")), "refused"),
    "use enc does not sign": (Q("sign", jwk(use="enc")), "refused"),
}


@pytest.mark.parametrize("case", TABLE)
def test_each_interface_gives_the_expected_answer(case, tmp_path):
    question, expected = TABLE[case]
    answers = {ask.__name__: ask(question, tmp_path) for ask in INTERFACES}
    assert answers == dict.fromkeys(answers, expected)


@pytest.mark.parametrize("scheme", ["modern", "hpke"])
@pytest.mark.parametrize("key", [P384, X25519], ids=["P-384", "X25519"])
def test_each_interface_decrypts_what_each_encrypts(key, scheme, tmp_path):
    for sender in INTERFACES:
        message = sender(Q("encrypt", public_pem(key), scheme=scheme), tmp_path)
        damaged = message[:-1] + bytes([message[-1] ^ 1])
        for receiver in INTERFACES:
            assert (
                receiver(Q("decrypt", pem(key), data=message, scheme=scheme), tmp_path) == MESSAGE
            )
            assert (
                receiver(Q("decrypt", pem(key), data=damaged, scheme=scheme), tmp_path) == "invalid"
            )
