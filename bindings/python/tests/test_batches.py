"""The batch functions against the single calls, and against pyca/cryptography."""

import hashlib
import sys
import threading

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

import ovalis

CURVES = ["P-256", "brainpoolP384r1", "sect233k1", "Ed25519", "Ed448", "X25519"]
KEYS = [ovalis.generate_private_key(curve) for curve in CURVES * 6]
KEYS += [ovalis.generate_private_key(rsa=1024, legacy=True)]


def outcome(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except (ovalis.Error, TypeError) as error:
        return type(error), str(error)


def outcomes(call, items, **options):
    """Those of a batch in which some items fail, and some do not."""
    with pytest.raises(ovalis.BatchFailed) as raised:
        call(iter(items), **options)
    results, errors = raised.value.results, raised.value.errors
    assert [index for index, result in enumerate(results) if result is None] == list(errors)
    assert 0 < len(errors) < len(results) == len(items)
    assert str(raised.value).startswith(f"{len(errors)} of {len(items)} items failed; item ")
    failed = {index: (type(error), str(error)) for index, error in errors.items()}
    return [failed.get(index, result) for index, result in enumerate(results)]


@pytest.mark.parametrize(
    "options",
    [{}, {"format": "raw", "low_s": True}, {"hash": "sha512"}, {"context": b"c", "ph": True}],
)
def test_signing(options):
    items = [(key, bytes([index]) * index) for index, key in enumerate(KEYS)] + [(KEYS[0], "text")]
    options = options | {"deterministic": True}
    expected = [outcome(key.sign, data, **options) for key, data in items]
    assert outcomes(ovalis.sign_batch, items, **options) == expected


def test_each_digest_names_its_own_hash():
    digests = [f"{name}(f)= {hashlib.new(name, b'm').hexdigest()}" for name in ["sha256", "sha384"]]
    items = [(KEYS[0], digest) for digest in digests]
    assert ovalis.sign_batch(items, prehashed=True, deterministic=True) == [
        KEYS[0].sign(b"m", name, deterministic=True) for name in ["sha256", "sha384"]
    ]


def test_verifying():
    items = []
    for key in KEYS:
        public = key.public_key()
        signature = bytes(64) if key.curve == ovalis.Curve("X25519") else key.sign(b"m")
        items += [(public, signature, b"m"), (public.prepare(), signature, b"m")]
        items += [(public, signature, b"n"), (public, signature[1:], b"m"), (public, None, b"m")]
    weak = ovalis.load_public_key(KEYS[-1].public_key().public_bytes())
    items.append((weak, KEYS[-1].sign(b"m"), b"m"))
    expected = [outcome(key.verify, signature, data) or True for key, signature, data in items]
    assert outcomes(ovalis.verify_batch, items) == expected
    assert expected[-1][0] is ovalis.LegacyRequired
    assert ovalis.verify_batch([items[0], items[-1]], legacy=True) is None


@pytest.mark.parametrize("cofactor", [False, True])
def test_key_agreement(cofactor):
    items = [(key, peer.public_key()) for key in KEYS for peer in KEYS[:6]]
    expected = [outcome(key.derive, peer, cofactor=cofactor) for key, peer in items]
    assert outcomes(ovalis.derive_batch, items, cofactor=cofactor) == expected


def test_new_keys_and_their_results_suit_pyca():
    pairs = ovalis.generate_private_key_batch("P-256", count=40)
    assert len({public for _, public in pairs}) == 40
    theirs = ec.generate_private_key(ec.SECP256R1())
    peer = ovalis.load_public_key(theirs.public_key())
    signatures = ovalis.sign_batch((key, b"m") for key, _ in pairs)
    secrets = ovalis.derive_batch((key, peer) for key, _ in pairs)
    for (_, public), signature, secret in zip(pairs, signatures, secrets, strict=True):
        public.to_cryptography().verify(signature, b"m", ec.ECDSA(hashes.SHA256()))
        assert theirs.exchange(ec.ECDH(), public.to_cryptography()) == secret


def test_what_is_wrong_for_the_whole_batch_is_raised_as_it_is():
    with pytest.raises(ovalis.LegacyRequired):
        ovalis.generate_private_key_batch("secp160r1", count=1)
    [(key, public)] = ovalis.generate_private_key_batch("secp160r1", count=1, legacy=True)
    ovalis.verify_batch([(public, key.sign(b"m"), b"m")])
    with pytest.raises(ovalis.InvalidInput, match="memory"):
        ovalis.generate_private_key_batch("P-256", count=sys.maxsize)
    with pytest.raises(ovalis.InvalidInput, match="unknown hash"):
        ovalis.sign_batch([(key, b"m")], "md2")
    assert ovalis.sign_batch([]) == ovalis.derive_batch([]) == []


def test_each_item_is_counted():
    with ovalis.Count() as count:
        pairs = ovalis.generate_private_key_batch("P-256", count=3)
        ovalis.derive_batch(pairs[:2])
        [signature] = ovalis.sign_batch([(pairs[0][0], b"m")])
        ovalis.verify_batch([(pairs[0][1], signature, b"m")] * 4)
    assert count.operations == {"keygen": 3, "derive": 2, "sign": 1, "verify": 4}


def test_a_batch_releases_the_gil():
    """With switching put off, the main thread runs again only if the worker lets go."""
    items, order = [(KEYS[0], bytes(1 << 20))] * 8, []

    def work():
        for _ in range(200):
            if not order:
                ovalis.sign_batch(items)
        order.append("worker")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        order.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["main", "worker"]
