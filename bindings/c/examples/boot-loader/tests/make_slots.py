"""Writes the contents of a slot for each test, as FOLDER/CASE.VERDICT.

    make_slots.py KEY OTHER_KEY APPLICATION FOLDER

imgtool makes every image that it can. The others are laid out here, and signed with its key class.
"""

import contextlib
import hashlib
import io
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding
from imgtool import keys, main  # type: ignore[import-not-found]

SLOT_BYTES, HEADER_BYTES = 0x20000, 512
HEADER_SIZE, PROTECTED_SIZE, PAYLOAD_SIZE, FLAGS, VERSION = 8, 10, 12, 16, 20
PROTECTED_MAGIC, TRAILING_MAGIC = 0x6908, 0x6907
SHA256, COUNTER, VENDOR = 0x10, 0x50, 0xA0
DIGEST_ENTRY_BYTES = 36

Cases = Iterator[tuple[str, str, bytes]]


def imgtool(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        main.imgtool([str(argument) for argument in arguments], standalone_mode=False)


def entry(kind: int, value: bytes) -> bytes:
    return struct.pack("<HH", kind, len(value)) + value


def area(magic: int, entries: bytes) -> bytes:
    return struct.pack("<HH", magic, 4 + len(entries)) + entries


def patch(image: bytes, offset: int, layout: str, value: int) -> bytes:
    field = struct.pack(layout, value)
    return image[:offset] + field + image[offset + len(field) :]


def flip(image: bytes, offset: int) -> bytes:
    return patch(image, offset, "B", image[offset] ^ 1)


class Vendor:
    def __init__(self, key: Path, application: bytes, scratch: Path) -> None:
        self.key, self.application, self.scratch = key, application, scratch
        self.signer = keys.load(key)
        self.plain = self.sign()
        self.body = self.plain[: HEADER_BYTES + len(application)]
        entries = self.plain[len(self.body) + 4 :]
        self.hash_entry = entries[:DIGEST_ENTRY_BYTES]
        self.key_entry = entries[DIGEST_ENTRY_BYTES : 2 * DIGEST_ENTRY_BYTES]
        self.signature_entry = entries[2 * DIGEST_ENTRY_BYTES :]

    def unsigned(self, *options: object, payload: bytes | None = None) -> bytes:
        source, result = self.scratch / "payload.bin", self.scratch / "image.bin"
        source.write_bytes(self.application if payload is None else payload)
        layout = ["--pad-header", "--header-size", HEADER_BYTES, "--slot-size", SLOT_BYTES]
        imgtool("sign", "--version", "1.2.3+4", *layout, *options, source, result)
        return result.read_bytes()

    def sign(self, *options: object, payload: bytes | None = None) -> bytes:
        return self.unsigned("--key", self.key, *options, payload=payload)

    def seal(self, body: bytes) -> bytes:
        """Signs any bytes, as a faulty tool with the right key might."""
        digest = hashlib.sha256(body).digest()
        signer = self.signer
        signature = signer.sign(body) if hasattr(signer, "sign") else signer.sign_digest(digest)
        entries = entry(SHA256, digest) + self.key_entry + entry(self.signature_entry[0], signature)
        return body + area(TRAILING_MAGIC, entries)

    def with_protected(self, entries: bytes, size_error: int = 0) -> bytes:
        body = patch(self.body, PROTECTED_SIZE, "<H", 4 + len(entries) + size_error)
        return self.seal(body + area(PROTECTED_MAGIC, entries))

    def with_trailing(self, *entries: bytes) -> bytes:
        return self.body + area(TRAILING_MAGIC, b"".join(entries))

    def of_size(self, size: int) -> bytes:
        payload_size = len(self.application) + size - len(self.plain)
        # The length of an ECDSA signature varies.
        while True:
            body = patch(self.body, PAYLOAD_SIZE, "<I", payload_size)
            image = self.seal(body.ljust(HEADER_BYTES + payload_size, b"\x5a"))
            if len(image) == size:
                return image
            payload_size += size - len(image)


def alterations(v: Vendor, other_key: Path) -> Cases:
    """Good images, and what can be done to them without the key."""
    protected = v.sign("--security-counter", 7, "--boot-record", "app", "--custom-tlv", VENDOR, "x")
    yield "plain", "good", v.plain
    yield "protected", "good", protected
    yield "padded-to-the-slot", "good", v.sign("--pad", "--confirm")
    yield "header", "wrong-hash", flip(v.plain, VERSION)
    yield "payload", "wrong-hash", flip(v.plain, len(v.body) - 1)
    yield "counter", "wrong-hash", flip(protected, len(v.body) + 8)
    yield "hash", "wrong-hash", flip(v.plain, len(v.body) + 8)
    yield "signature", "bad-signature", flip(v.plain, len(v.plain) - 1)
    yield "cut-in-the-payload", "malformed", v.body[:-8]
    yield "cut-in-the-signature", "bad-signature", v.plain[:-8]
    yield "erased", "absent", b""
    yield "zeros", "absent", bytes(SLOT_BYTES)
    yield "no-key", "unsigned", v.unsigned()

    body = flip(v.body, len(v.body) - 1)
    entries = entry(SHA256, hashlib.sha256(body).digest()) + v.key_entry + v.signature_entry
    yield "payload-and-hash", "bad-signature", body + area(TRAILING_MAGIC, entries)
    foreign = v.unsigned("--key", other_key)
    their_signature = foreign[len(v.body) + 4 + 2 * DIGEST_ENTRY_BYTES :]
    yield "other-key", "wrong-key", foreign
    yield (
        "our-key-named",
        "bad-signature",
        v.with_trailing(v.hash_entry, v.key_entry, their_signature),
    )


def trailing_areas(v: Vendor) -> Cases:
    digest, key, signature = v.hash_entry, v.key_entry, v.signature_entry
    kind, value = signature[0], signature[4:]
    for name, verdict, entries in [
        ("same-entries", "good", [digest, key, signature]),
        ("no-hash", "unsupported", [key, signature]),
        ("no-signature", "malformed", [digest, key]),
        ("two-hashes", "unsupported", [digest, digest, key, signature]),
        ("two-signatures", "malformed", [digest, key, signature, signature]),
        ("unprotected-counter", "malformed", [digest, key, signature, entry(COUNTER, bytes(4))]),
        ("short-key-hash", "malformed", [digest, entry(key[0], key[4:8]), signature]),
        ("empty-signature", "bad-signature", [digest, key, entry(kind, b"")]),
        ("short-signature", "bad-signature", [digest, key, entry(kind, value[:-1])]),
        ("long-signature", "malformed", [digest, key, entry(kind, value + bytes(16))]),
    ]:
        yield name, verdict, v.with_trailing(*entries)
    yield "area-of-three-bytes", "malformed", patch(v.plain, len(v.body) + 2, "<H", 3)


def lengths(v: Vendor) -> Cases:
    """Each has a valid signature, so only the parser can refuse it."""
    counter = entry(COUNTER, bytes(4))
    yield "fills-the-slot", "good", v.of_size(SLOT_BYTES)
    yield "a-byte-too-long", "malformed", v.of_size(SLOT_BYTES + 1)
    for name, size in [("huge-payload", 2**32 - 1), ("payload-wraps", 2**32 - HEADER_BYTES)]:
        yield name, "malformed", v.seal(patch(v.body, PAYLOAD_SIZE, "<I", size))
    short = patch(patch(v.body, HEADER_SIZE, "<H", 28), PAYLOAD_SIZE, "<I", len(v.body) - 28)
    yield "short-header", "malformed", v.seal(short)
    yield "one-counter", "good", v.with_protected(counter)
    yield "two-counters", "malformed", v.with_protected(counter + counter)
    yield "long-counter", "malformed", v.with_protected(entry(COUNTER, bytes(8)))
    yield "entry-overruns", "malformed", v.with_protected(entry(VENDOR, bytes(8))[:-1])
    yield "half-an-entry", "malformed", v.with_protected(counter + bytes(2))
    yield "sizes-disagree", "malformed", v.with_protected(counter, size_error=4)
    yield "area-not-in-header", "malformed", v.with_protected(counter, size_error=-12)
    yield "area-only-in-header", "malformed", v.seal(patch(v.body, PROTECTED_SIZE, "<H", 12))


def features(v: Vendor) -> Cases:
    # imgtool encrypts only to a key of the signer's family.
    recipient = v.key
    if v.signer.sig_tlv() == "ED25519":
        recipient = v.scratch / "recipient.pem"
        imgtool("keygen", "--key", recipient, "--type", "x25519")
    requests: dict[str, list[object]] = {
        "encrypted": ["--encrypt", recipient],
        "for-ram": ["--load-addr", "0x20000000"],
        "for-one-address": ["--rom-fixed", "0x08020000"],
        "non-bootable": ["--non-bootable"],
        "dependency": ["--dependencies", "(1, 1.0.0)"],
        "vendor-id": ["--vid", "example.com"],
        "class-id": ["--cid", "00112233-4455-6677-8899-aabbccddeeff"],
        "whole-key": ["--public-key-format", "full"],
    }
    if v.signer.sig_tlv() == "ED25519":
        requests |= {"sha-512": ["--sha", "512"], "pure": ["--pure"]}
    for name, options in requests.items():
        yield name, "unsupported", v.sign(*options)
    yield "unknown-flag", "unsupported", v.seal(patch(v.body, FLAGS, "<I", 1 << 31))
    yield "vendor-type", "good", v.sign("--custom-tlv", 0x100 + VENDOR, "x")
    yield "reserved-type", "unsupported", v.with_protected(entry(0x100 + VENDOR - 1, b"x"))
    yield "protected-hash", "unsupported", v.with_protected(v.hash_entry)


def rsa_paddings(v: Vendor) -> Cases:
    """MCUboot has only PSS, with 32 bytes of salt."""
    if not v.signer.sig_tlv().startswith("RSA"):
        return
    mask = padding.MGF1(hashes.SHA256())
    for name, verdict, scheme in [
        ("salt-of-32", "good", padding.PSS(mask, 32)),
        ("salt-of-20", "bad-signature", padding.PSS(mask, 20)),
        ("pkcs1", "bad-signature", padding.PKCS1v15()),
    ]:
        signature = entry(v.signature_entry[0], v.signer.key.sign(v.body, scheme, hashes.SHA256()))
        yield name, verdict, v.with_trailing(v.hash_entry, v.key_entry, signature)


def vector_tables(v: Vendor) -> Cases:
    (reset,) = struct.unpack_from("<I", v.application, 4)
    start = reset - reset % HEADER_BYTES
    assert len(v.application) < HEADER_BYTES, "the line above no longer finds its address"
    for name, address in [
        ("entry-in-the-header", start - 1),
        ("entry-past-the-end", start + len(v.application) | 1),
        ("entry-not-thumb", reset - 1),
    ]:
        yield name, "cannot-start", v.sign(payload=patch(v.application, 4, "<I", address))
    yield "no-vectors", "cannot-start", v.sign(payload=v.application[:4])
    yield "misaligned", "cannot-start", v.sign("--header-size", HEADER_BYTES - 4)


def write_slots(key: Path, other_key: Path, application: Path, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        v = Vendor(key, application.read_bytes(), Path(scratch))
        groups = alterations(v, other_key), trailing_areas(v), lengths(v), features(v)
        for group in [*groups, rsa_paddings(v), vector_tables(v)]:
            for name, verdict, image in group:
                # What does not fit is lost, and the rest of the slot is erased.
                slot = image[:SLOT_BYTES].ljust(SLOT_BYTES, b"\xff")
                (folder / f"{name}.{verdict}").write_bytes(slot)


if __name__ == "__main__":
    write_slots(*map(Path, sys.argv[1:]))
