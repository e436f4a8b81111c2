"""What is refused unless the caller says otherwise."""

import hashlib
import json

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import ovalis


@pytest.mark.parametrize(
    ("curve", "hash"), [(ec.SECP192R1(), hashes.SHA256()), (ec.SECP256R1(), hashes.SHA1())]
)
def test_a_weak_match_needs_legacy(curve, hash):
    theirs = ec.generate_private_key(curve)
    signature, public = theirs.sign(b"m", ec.ECDSA(hash)), ovalis.load_public_key(theirs)
    for key in [public, public.prepare()]:
        with pytest.raises(ovalis.LegacyRequired, match="matches"):
            key.verify(signature, b"m", hash)
        with pytest.raises(ovalis.InvalidSignature):
            key.verify(signature, b"other", hash)
        key.verify(signature, b"m", hash, legacy=True)
    ovalis.load_public_key(theirs, legacy=True).prepare().verify(signature, b"m", hash)


def test_restrictions_choose_bind_and_survive():
    free = ovalis.generate_private_key("P-256")
    key = ovalis.load_private_key(
        json.dumps(json.loads(free.private_bytes("jwk")) | {"alg": "ES384"})
    )
    free.public_key().to_cryptography().verify(key.sign(b"m"), b"m", ec.ECDSA(hashes.SHA384()))
    for call in [
        lambda: key.sign(b"m", "sha256"),
        lambda: key.public_key().prepare().verify(free.sign(b"m"), b"m", "sha256"),
        lambda: key.derive(free.public_key()),
        lambda: key.public_key().encrypt(b"m"),
        key.private_bytes,
        key.to_cryptography,
    ]:
        with pytest.raises(ovalis.InvalidInput, match="restricted to ES384"):
            call()
    assert ovalis.load_private_key(key.private_bytes("cose")).restrictions == key.restrictions
    assert (key.unrestricted().private_bytes(), free.restrictions) == (free.private_bytes(), None)


def test_the_keys_in_a_file_must_agree():
    first, second = (ovalis.generate_private_key("P-256") for _ in range(2))
    with pytest.raises(ovalis.InvalidInput, match="several different keys"):
        ovalis.load_public_key(first.public_key().public_bytes() + second.private_bytes())


def test_a_locked_key_stays_locked():
    theirs = ec.generate_private_key(ec.SECP256R1())
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    locked = theirs.private_bytes(*form, serialization.BestAvailableEncryption(b"word"))
    key = ovalis.load_private_key(locked, b"word")
    with pytest.raises(ovalis.PasswordError, match="no_password=True"):
        key.private_bytes()
    opened = theirs.private_bytes(*form, serialization.NoEncryption())
    assert key.private_bytes(no_password=True) == opened
    assert key.to_cryptography().private_numbers() == theirs.private_numbers()


def test_a_digest_may_be_hex():
    key, digest = ovalis.generate_private_key("P-521"), hashlib.sha256(b"m")
    for data in [digest.hexdigest(), digest.hexdigest().encode(), digest.digest()]:
        signature = key.sign(data, prehashed=True)
        key.public_key().to_cryptography().verify(signature, b"m", ec.ECDSA(hashes.SHA256()))
        key.public_key().verify(signature, data, prehashed=True)


def test_an_iv_that_no_tag_covers_is_required():
    key, iv = ovalis.generate_private_key("P-256"), bytes(range(16))
    message = key.public_key().encrypt(b"m", "botan", iv=iv)
    assert key.decrypt(message, "botan", iv=iv) == b"m"
    for call in [
        lambda: key.public_key().encrypt(b"m", "botan"),
        lambda: key.decrypt(message, "botan"),
        lambda: key.detect_scheme(message),
    ]:
        with pytest.raises(ovalis.InvalidInput, match="iv="):
            call()


def test_sm2_is_not_ecdsa():
    key = ovalis.generate_private_key("SM2")
    with pytest.raises(ovalis.Unsupported, match="ecdsa"):
        key.sign(b"m")
    key.public_key().verify(key.sign(b"m", algorithm="ecdsa"), b"m")
