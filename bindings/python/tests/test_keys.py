"""Keys, signatures, secrets and messages, with pyca/cryptography as the other side."""

import hashlib
import sys
import threading

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, x25519

import ovalis

CURVES = [ec.SECP256R1(), ec.SECP521R1(), ec.SECP256K1(), ec.BrainpoolP384R1()]


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_ecdsa_and_ecdh_both_ways(curve):
    ours, theirs = ovalis.generate_private_key(curve), ec.generate_private_key(curve)
    scheme = ec.ECDSA(hashes.SHA384())
    ours.public_key().to_cryptography().verify(ours.sign(b"m", scheme), b"m", scheme)
    peer = ovalis.load_public_key(theirs.public_key())
    peer.verify(theirs.sign(b"m", scheme), b"m", hashes.SHA384())
    assert ours.derive(peer) == theirs.exchange(ec.ECDH(), ours.to_cryptography().public_key())
    assert ovalis.load_private_key(theirs).public_key() == peer
    assert (peer.key_size, peer.point.x) == (curve.key_size, theirs.public_key().public_numbers().x)


def test_pycas_deterministic_option_is_kept():
    theirs = ec.generate_private_key(ec.SECP256R1())
    scheme = ec.ECDSA(hashes.SHA256(), deterministic_signing=True)
    assert ovalis.load_private_key(theirs).sign(b"m", scheme) == theirs.sign(b"m", scheme)


def test_the_default_is_der_with_the_hash_of_the_keys_size():
    theirs = ec.generate_private_key(ec.SECP384R1())
    pem = theirs.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"password"),
    )
    signature = ovalis.load_private_key(pem, b"password").sign(b"m")
    theirs.public_key().verify(signature, b"m", ec.ECDSA(hashes.SHA384()))
    for password in [None, "other"]:
        with pytest.raises(ovalis.PasswordError):
            ovalis.load_private_key(pem, password)


def test_rsa_both_ways():
    theirs = rsa.generate_private_key(65537, 2048)
    ours, sha256 = ovalis.load_private_key(theirs), hashes.SHA256()
    assert ours.sign(b"m", padding="pkcs1") == theirs.sign(b"m", padding.PKCS1v15(), sha256)
    pss = padding.PSS(padding.MGF1(sha256), 32)
    theirs.public_key().verify(ours.sign(b"m"), b"m", pss, sha256)
    oaep = padding.OAEP(padding.MGF1(sha256), sha256, b"label")
    assert ours.decrypt(theirs.public_key().encrypt(b"m", oaep), label=b"label") == b"m"
    assert (ours.curve, ours.key_size) == (None, 2048)


def test_a_binary_curve_and_a_raw_signature():
    """RFC 6979, appendix A.2.8."""
    scalar = "09A4D6792295A7F730FC3F2B49CBC0F62E862272F"
    with pytest.raises(ovalis.LegacyRequired):
        ovalis.load_private_key(scalar, curve="K-163").sign(b"sample")
    key = ovalis.load_private_key(scalar, curve="K-163", legacy=True)
    signature = key.sign(b"sample", deterministic=True, format="raw")
    r, s = (
        "0113A63990598A3828C407C0F4D2438D990DF99A7F",
        "01313A2E03F5412DDB296A22E2C455335545672D9F",
    )
    assert signature.hex().upper() == r + s

    digest = hashlib.sha256(b"sample").digest()
    for public in [key.public_key(), key.public_key().prepare()]:
        public.verify(bytearray(signature), memoryview(b"sample"))
        public.verify(signature, digest, prehashed=True)
        with pytest.raises(ovalis.InvalidSignature):
            public.verify(signature, b"sample\n")
        assert "newline removed" in public.diagnose(signature, b"sample\n")


@pytest.mark.parametrize("format", ["pem", "der", "sec1", "jwk", "ssh", "cose"])
def test_formats(format):
    key = ovalis.generate_private_key("P-256")
    public = key.public_key()
    assert ovalis.load_private_key(key.private_bytes(format)).public_key() == public
    assert {ovalis.load_public_key(public.public_bytes(format), curve="P-256")} == {public}


@pytest.mark.parametrize("scheme", [None, "geth", "hpke"])
def test_encryption(scheme):
    key = ovalis.generate_private_key("P-256")
    message = key.public_key().encrypt(b"plain", scheme, info=b"info")
    assert key.decrypt(message, scheme, info=b"info") == b"plain"
    with pytest.raises(ovalis.DecryptionFailed):
        key.decrypt(message, scheme, info=b"other")


def test_the_scheme_is_detected():
    key = ovalis.generate_private_key("P-256")
    assert key.detect_scheme(key.public_key().encrypt(b"m", "geth", info=b"i"), info=b"i") == [
        "geth"
    ]
    with pytest.raises(ovalis.DecryptionFailed):
        key.detect_scheme(bytes(200))


def test_mqv_is_its_formula():
    """SEC 1, section 3.4, on a curve whose order has 256 bits."""
    curve = ovalis.Curve("P-256")
    a, x, b, y = (ovalis.load_private_key(f"{d:02x}", curve=curve) for d in (3, 5, 7, 11))
    weight = [2**128 + key.public_key().point.x % 2**128 for key in (x, y)]
    shared = (5 + weight[0] * 3) * (11 + weight[1] * 7) * curve.generator
    assert a.derive_mqv(x, b.public_key(), y.public_key()) == shared.x.to_bytes(32, "big")


def test_mistakes():
    key = ovalis.generate_private_key("P-256")
    for error, text, call in [
        (ovalis.InvalidInput, "did you mean", lambda: ovalis.Curve("brianpoolP256r1")),
        (ovalis.InvalidInput, "curve=", lambda: ovalis.load_private_key("01")),
        (ovalis.InvalidInput, "empty", lambda: ovalis.load_public_key(b"")),
        (ovalis.InvalidInput, "md5", lambda: key.sign(b"m", "md5")),
        (ovalis.LegacyRequired, "legacy=True", lambda: key.sign(b"m", "sha1")),
        (ovalis.Unsupported, "oct", lambda: ovalis.load_public_key('{"kty":"oct"}')),
        (ovalis.InvalidInput, "psk_id=", lambda: key.public_key().encrypt(b"", "hpke", psk=b"k")),
        (ovalis.InvalidInput, "only EdDSA", lambda: key.sign(b"m", context=b"c")),
        (TypeError, "name is needed", lambda: ovalis.Curve(256)),
        (TypeError, "encode", lambda: key.sign("text")),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert repr(key) == "<PrivateKey for secp256r1>"


def test_work_releases_the_gil():
    """With switching put off, the main thread runs again only if the worker lets go."""
    key, message, order = ovalis.generate_private_key("P-256"), bytes(1 << 23), []

    def work():
        while not order and len(rounds) < 200:
            rounds.append(key.sign(message))
        order.append("worker")

    rounds, interval = [], sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        order.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["main", "worker"]


def test_the_25519_curves_both_ways():
    theirs = ed25519.Ed25519PrivateKey.generate()
    assert ovalis.load_private_key(theirs).sign(b"m") == theirs.sign(b"m")
    ours, peer = ovalis.generate_private_key("X25519"), x25519.X25519PrivateKey.generate()
    secret = peer.exchange(ours.public_key().to_cryptography())
    assert ours.derive(ovalis.load_public_key(peer.public_key())) == secret


@pytest.mark.parametrize(
    ("seed", "message", "options", "expected"),
    [
        (
            "0305334e381af78f141cb666f6199f57bc3495335a256a95bd2a55bf546663f6",
            bytes.fromhex("f726936d19c800494e3fdaff20b276a8"),
            {"context": b"foo"},
            "55a4cc2f70a54e04288c5f4cd1e45a7bb520b36292911876cada7323198dd87a"
            "8b36950b95130022907a7fb7c4e9b2d5f6cca685a587b4b21f4b888e4e7edb0d",
        ),
        (
            "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
            b"abc",
            {"ph": True},
            "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
            "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406",
        ),
    ],
)
def test_eddsa_variants(seed, message, options, expected):
    """RFC 8032, sections 7.2 and 7.3."""
    key = ovalis.load_private_key(seed, curve="Ed25519")
    public, signature = key.public_key(), key.sign(message, **options)
    assert signature.hex() == expected
    public.verify(signature, message, **options)
    assert "newline removed" in public.diagnose(signature, message + b"\n", **options)
    with pytest.raises(ovalis.InvalidSignature):
        public.verify(signature, message)
    if "ph" in options:
        public.verify(signature, hashlib.sha512(message).digest(), prehashed=True)


def test_hpke_with_a_psk_and_a_sender():
    """RFC 9180, appendix A.1.4."""
    recipient, sender = (
        ovalis.load_private_key(secret, curve="X25519")
        for secret in [
            "cb29a95649dc5656c2d054c1aa0d3df0493155e9d5da6d7e344ed8b6a64a9423",
            "fc1c87d2f3832adb178b431fce2ac77c7ca2fd680f3406c77b5ecdf818b119f4",
        ]
    )
    agreed = {
        "info": b"Ode on a Grecian Urn",
        "label": b"Count-0",
        "psk": bytes.fromhex("0247fd33b913760fa1fa51e1892d9f307fbe65eb171e8132c2af18555a738b82"),
        "psk_id": b"Ennyn Durin aran Moria",
    }
    plaintext = b"Beauty is truth, truth beauty"
    published = bytes.fromhex(
        "820818d3c23993492cc5623ab437a48a0a7ca3e9639c140fe1e33811eb844b7c"
        "a84c64df1e11d8fd11450039d4fe64ff0c8a99fca0bd72c2d4c3e0400bc14a40f27e45e141a24001697737533e"
    )
    ours = recipient.public_key().encrypt(plaintext, "hpke", sender=sender, **agreed)
    for message in [published, ours]:
        assert recipient.decrypt(message, "hpke", sender=sender.public_key(), **agreed) == plaintext
        with pytest.raises(ovalis.DecryptionFailed):
            recipient.decrypt(message, "hpke", **agreed)


@pytest.mark.parametrize("kind", [bytearray, memoryview])
def test_secrets_in_buffers_are_read_and_left_as_they_are(kind):
    key = ovalis.generate_private_key("P-256")
    file = kind(bytearray(key.private_bytes()))
    assert ovalis.load_private_key(file).public_key() == key.public_key()
    assert key.decrypt(key.public_key().encrypt(file)) == file == key.private_bytes()


def test_a_password_that_is_not_unicode_stays_out_of_the_error():
    with pytest.raises(ovalis.InvalidInput, match="Unicode") as caught:
        ovalis.generate_private_key("P-256").private_bytes(password="caf\udce9-hidden")
    assert "hidden" not in repr(caught.value)
    assert caught.value.__context__ is None
