"""Puts one question to each of the four interfaces, and gives its answer in one form.

An answer is bytes, or one of the words "valid", "invalid", "legacy", "unsupported" and "refused".
The environment names the builds: OVALIS, OVALIS_C_LIBRARY and OVALIS_RUST_DRIVER.
"""

import ctypes
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import ovalis


@dataclass(frozen=True)
class Question:
    job: str  # public, sign, verify, derive, encrypt or decrypt
    key: bytes  # a file's content
    curve: str | None = None  # for a bare key
    data: bytes = b"sample"  # the message or digest, or the peer's key file
    signature: bytes = b""
    hash: str | None = None
    scheme: str = "modern"
    # Any of deterministic, ecdsa, legacy, low_s, pkcs1, prehashed and raw.
    flags: tuple[str, ...] = ()


def command(q, folder):
    for name, content in [("key", q.key), ("data", q.data), ("signature", q.signature)]:
        (folder / name).write_bytes(content)
    words = {
        "public": "key key --public --format raw",
        "sign": "sign --key key data",
        "verify": "verify --key key --signature signature data",
        "derive": "derive --key key --peer data",
        "encrypt": f"encrypt --key key --scheme {q.scheme} data",
        "decrypt": f"decrypt --key key --scheme {q.scheme} data",
    }[q.job].split()
    spelled = {"ecdsa": "--algorithm=ecdsa", "pkcs1": "--padding=pkcs1", "raw": "--format=raw"}
    words += [spelled.get(flag, "--" + flag.replace("_", "-")) for flag in q.flags]
    words += [
        f"--{name}={value}" for name, value in [("curve", q.curve), ("hash", q.hash)] if value
    ]
    run = subprocess.run(
        [os.environ["OVALIS"], *words], cwd=folder, capture_output=True, check=False
    )
    assert run.returncode in (0, 1, 2) and b"--help" not in run.stderr, run.stderr
    if run.returncode == 0:
        return "valid" if q.job == "verify" else run.stdout
    for sign, answer in [(b"--legacy", "legacy"), (b"unsupported", "unsupported")]:
        if sign in run.stderr:
            return answer
    return "invalid" if run.returncode == 1 else "refused"


def rust(q, _):
    words = [q.job, q.key.hex(), q.curve, q.data.hex(), q.signature.hex(), q.hash, q.scheme]
    words = [os.environ["OVALIS_RUST_DRIVER"], *(word or "" for word in words), *q.flags]
    kind, _, content = subprocess.check_output(words, text=True).strip().partition(" ")
    return bytes.fromhex(content) if kind == "bytes" else kind


def python(q, _):
    load = {"curve": q.curve, "legacy": "legacy" in q.flags}
    spelled = {"ecdsa": "algorithm", "pkcs1": "padding", "raw": "format"}
    options = {spelled.get(f, f): f if f in spelled else True for f in q.flags if f != "legacy"}
    try:
        if q.job == "verify":
            ovalis.load_public_key(q.key, **load).verify(q.signature, q.data, q.hash, **options)
            return "valid"
        if q.job == "encrypt":
            key = ovalis.load_public_key(q.key, **load)
            return key.encrypt(q.data, q.scheme, legacy=load["legacy"])
        key = ovalis.load_private_key(q.key, **load)
        return {
            "public": lambda: key.public_key().public_bytes("raw"),
            "sign": lambda: key.sign(q.data, q.hash, **options),
            "derive": lambda: key.derive(ovalis.load_public_key(q.data, curve=q.curve)),
            "decrypt": lambda: key.decrypt(q.data, q.scheme),
        }[q.job]()
    except (ovalis.InvalidSignature, ovalis.DecryptionFailed):
        return "invalid"
    except ovalis.LegacyRequired:
        return "legacy"
    except ovalis.Unsupported:
        return "unsupported"
    except ovalis.InvalidInput:
        return "refused"


HEADER = (Path(__file__).parent.parent / "c/include/ovalis.h").read_text()
# The first definition of a name is a host's.
CONSTANTS = {
    name: int(value) for name, value in reversed(re.findall(r"OVALIS_(\w+) (?:= )?(\d+)", HEADER))
}
STATUSES = {
    CONSTANTS[name]: answer
    for answer, names in {
        "invalid": ["INVALID_SIGNATURE", "DECRYPTION_FAILED"],
        "legacy": ["LEGACY_REQUIRED"],
        "unsupported": ["UNSUPPORTED"],
        "refused": ["UNSUITABLE_KEY", "DIGEST_LENGTH", "INVALID_PARAMETER", "CURVE_MISMATCH"],
    }.items()
    for name in names
}


class Refusal(Exception):
    pass


class C:
    """The shared library. Bytes are passed as a pointer and a length."""

    def __init__(self):
        self.library = ctypes.CDLL(os.environ["OVALIS_C_LIBRARY"])

    def call(self, name, *arguments):
        spread = [[a, ctypes.c_size_t(len(a))] if isinstance(a, bytes) else [a] for a in arguments]
        if status := self.library["ovalis_" + name](*(a for group in spread for a in group)):
            raise Refusal(STATUSES[status])

    def output(self, name, *arguments):
        out, size = ctypes.create_string_buffer(4096), ctypes.c_size_t()
        self.call(name, *arguments, out, ctypes.c_size_t(len(out)), ctypes.byref(size))
        return out.raw[: size.value]

    def static(self, name):
        function = self.library["ovalis_" + name]
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function())

    def named(self, kind, name):
        found = ctypes.c_void_p()
        if name:
            self.call(kind + "_named", ctypes.byref(found), ctypes.c_char_p(name.encode()))
        return found

    def key(self, kind, source, *arguments):
        key = (ctypes.c_uint64 * CONSTANTS[kind.upper() + "_KEY_WORDS"])()
        self.call(f"{kind}_key_{source}", key, *arguments)
        return key

    def answer(self, q):
        def bits(*names):
            return sum(CONSTANTS[name.upper()] for name in names if name in q.flags)

        curve, scheme = self.named("curve", q.curve), self.named("scheme", q.scheme)
        hash = self.named("hash", q.hash) if q.hash else self.static("hash_default")
        flags, random = bits("deterministic", "ecdsa", "low_s", "pkcs1"), self.static("random_os")
        if q.job in ("verify", "encrypt"):
            key = self.key("public", "load", curve, q.key)
            if q.job == "encrypt":
                return self.output("encrypt", key, scheme, None, bits("legacy"), random, q.data)
            rest = [self.static("signature_any"), flags | bits("legacy"), q.data, q.signature]
            if "prehashed" in q.flags and q.hash:
                self.call("verify_prehashed_with", key, hash, *rest)
            elif "prehashed" in q.flags:
                self.call("verify_prehashed", key, *rest)
            else:
                self.call("verify", key, hash, *rest)
            return "valid"

        key = self.key("private", "load", curve, bits("legacy"), q.key, None, ctypes.c_size_t(0))
        if q.job == "public":
            return self.output(
                "public_key_to_bytes", self.key("public", "from_private_key", key), 0
            )
        if q.job == "derive":
            return self.output("derive", key, self.key("public", "load", curve, q.data))
        if q.job == "decrypt":
            return self.output("decrypt", key, scheme, None, q.data)
        form = self.static("signature_raw" if "raw" in q.flags else "signature_der")
        name = "sign_prehashed" if "prehashed" in q.flags else "sign"
        return self.output(name, key, hash, form, flags, random, q.data)


def c(q, _):
    try:
        return C().answer(q)
    except Refusal as refusal:
        return refusal.args[0]


INTERFACES = [command, rust, python, c]
