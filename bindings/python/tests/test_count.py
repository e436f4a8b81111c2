"""A prototype's operations are counted, and the advisor reads them."""

import json
import os
import subprocess
import threading

import pytest

import ovalis


def advised(protocol):
    """The advisor's reading of a protocol file."""
    command = [os.environ.get("OVALIS", "ovalis"), "advise", "-", "--json"]
    result = subprocess.run(command, input=protocol.encode(), capture_output=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def steps(advice):
    return [
        (step["operation"], step["side"], step["count"]) for step in advice["protocol"]["steps"]
    ]


def test_a_counted_protocol_is_advised():
    curve, card, terminal = ovalis.Curve("P-256"), ovalis.Count(), ovalis.Count()
    key = ovalis.generate_private_key("P-384")
    with card:
        commitment = 5 * curve.generator
    with terminal:
        assert 2 * curve.generator + 3 * curve.generator == commitment
    with card:
        key.sign(b"m")
    assert (card.operations, terminal.operations) == ({"mul": 1, "sign": 1}, {"mul": 2, "add": 1})

    advice = advised(card.protocol('a "name"\n', host=terminal, budget="1 s", bytes=130))
    assert steps(advice) == [
        ("mul", "device", 1),
        ("sign", "device", 1),
        ("add", "host", 1),
        ("mul", "host", 2),
        (None, "device", 1),
    ]
    assert advice["protocol"]["steps"][1]["key"]["name"] == "secp384r1"
    [ranking] = advice["rankings"]
    assert ranking["key"]["name"] == "secp256r1"
    fastest, command_overhead = ranking["devices"][0], 15
    assert (fastest["verdict"], fastest["link_bytes"]) == ("fits", 130 + command_overhead)


@pytest.mark.parametrize("kind", ["P-256", "sect233k1", "X25519", 2048])
@pytest.mark.parametrize("plaintext", [b"", b"plain"])
def test_every_kind_of_key_is_advised(kind, plaintext):
    with ovalis.Count() as count:
        key = ovalis.generate_private_key(**{"rsa" if kind == 2048 else "curve": kind})
        key.decrypt(key.public_key().encrypt(plaintext))
    operations = [step[0] for step in steps(advised(count.protocol("mail")))]
    assert operations == ["decrypt", "encrypt", "keygen"]


def test_only_the_host_may_work_in_g2():
    curve, card, host = ovalis.Curve("Fp256BN"), ovalis.Count(), ovalis.Count()
    with card:
        p = 3 * curve.generator
    with host:
        ovalis.pair(p, 5 * ovalis.G2.generator(curve))
    advice = advised(card.protocol("show", host=host))
    assert steps(advice) == [("mul", "device", 1), ("pairing", "host", 1)]
    with pytest.raises(ovalis.InvalidInput, match="g2_mul"):
        host.protocol("show")


def test_another_thread_is_not_counted():
    with ovalis.Count() as count:
        worker = threading.Thread(target=ovalis.generate_private_key, args=["P-256"])
        worker.start()
        worker.join()
    with pytest.raises(ovalis.InvalidInput, match="nothing was counted"):
        count.protocol("empty")
