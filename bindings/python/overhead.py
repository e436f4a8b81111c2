"""What a call from Python costs beyond the library's work. Run it on a release build.

Each call converts its arguments and releases the GIL. Then the library refuses it at once, or works
on a curve of 19 points. So its whole time is an upper bound on what the binding adds.
"""

import timeit
from collections.abc import Callable

import ovalis

curve = ovalis.Curve.from_parameters(modulus=17, a=2, b=2, generator=(5, 1), order=19)
point, tiny = curve.neutral, ovalis.generate_private_key(curve, legacy=True).public_key()
key = ovalis.generate_private_key("P-256")
public = key.public_key()


def refused(call: Callable[[], object]) -> Callable[[], None]:
    def run() -> None:
        try:
            call()
        except ovalis.Error:
            return
        raise AssertionError("the call was not refused")

    return run


CALLS: dict[str, Callable[[], object]] = {
    "sign, refused for its hash": refused(lambda: key.sign(b"m", "sha1")),
    "verify, refused for its length": refused(lambda: public.verify(b"\0", b"m")),
    "derive, refused for its curve": refused(lambda: key.derive(tiny)),
    "decrypt, refused for its length": refused(lambda: key.decrypt(b"", "botan")),
    "point + point": lambda: point + point,
    "scalar * point": lambda: 3 * point,
}

for name, call in CALLS.items():
    print(f"{name}: {min(timeit.repeat(call, number=2000, repeat=50)) / 2000 * 1e6:.2f} us")
