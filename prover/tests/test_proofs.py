"""The prover on the kernels that the generator emits, and on faulty copies of them."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest

from ovalis_prover import faults, mutants, record, report, targets
from ovalis_prover.attempt import PROVED, attempt
from ovalis_prover.failure import ARITHMETIC, CALLING_CONVENTION, PROPERTIES
from ovalis_prover.graph import cone, cut, evaluate, join
from ovalis_prover.listing import Function, Listing

ROOT = Path(__file__).parent.parent
survey = cache(targets.survey)


def task_for(generator, processor, kernel):
    return next(task for task in survey(generator, processor).tasks if task.claim.kernel == kernel)


def edited(task, change, name=None):
    function = task.listing.functions[name or task.claim.kernel]
    changed = replace(function, text=change(function.text))
    assert changed != function
    return replace(task.listing, functions=task.listing.functions | {function.name: changed})


@pytest.mark.parametrize("processor", targets.PROCESSORS)
def test_every_kernel_has_a_contract_and_is_as_it_was_proved(generator, processor):
    found, recorded = survey(generator, processor), record.read(ROOT / "proved.txt")
    assert found.unknown == []
    digests = {name: record.digest(tasks) for name, tasks in found.groups.items()}
    changed = [name for name in digests if recorded.get(name) != digests[name]]
    assert changed == [], "run scripts/prove --changed"


@pytest.mark.parametrize("processor", targets.PROCESSORS)
def test_a_product_is_proved_and_each_fault_in_it_is_rejected(generator, processor):
    task = task_for(generator, processor, "words_4_mul")
    assert attempt(task.claim, task.listing) == dict.fromkeys(PROPERTIES, PROVED)
    found = [(mutant.fault, mutant.result) for mutant in mutants.of(task)]
    assert found == [(fault, mutants.REJECTED) for fault in faults.FAULTS]


@pytest.mark.parametrize("kernel", ["words_2_jacobiandouble", "ifma_192_add", "packed_256_mul"])
def test_other_kinds_are_proved_and_their_mutants_rejected(generator, kernel):
    task = task_for(generator, "x86_64", kernel)
    assert set(attempt(task.claim, task.listing).values()) == {PROVED}
    assert {mutant.result for mutant in mutants.of(task)} == {mutants.REJECTED}


def test_a_carry_that_no_random_input_shows_is_found(generator):
    """A sum modulo 2^255 - 19 carries a second time only if it is within 38 of 2^257."""
    task = task_for(generator, "cortex-m33-nodsp", "solinas_255_add")
    listing = edited(task, lambda text: "#0".join(text.rsplit("#38", 1)), "solinas_255_inner_add")
    (run,) = task.claim.runs(listing)
    nodes, random, p = cone(run.outputs), Random(1), 2**255 - 19
    words = list(run.sample(random))[:16]

    def is_right(a, b):
        values = evaluate(nodes, dict(zip(words, cut(a, 8, 32) + cut(b, 8, 32), strict=True)))
        return (join(map(values.get, run.outputs), 32) - a - b) % p == 0

    assert all(is_right(random.getrandbits(256), random.getrandbits(256)) for _ in range(1000))
    assert not is_right(2**256 - 1, 2**256 - 1)
    assert attempt(task.claim, listing)[ARITHMETIC] != PROVED


def test_a_formula_of_right_steps_in_a_wrong_order_breaks_the_law(generator):
    task = task_for(generator, "cortex-m4", "words_4_jacobianadd")

    def add_for_last_sub(text):
        text = "{words_4_inner_add}".join(text.rsplit("{words_4_inner_sub}", 1))
        return text.replace('    ", ', '    ", words_4_inner_add = sym words_4_inner_add, ')

    assert "affine law" in attempt(task.claim, edited(task, add_for_last_sub))[ARITHMETIC]


def test_a_time_out_proves_nothing(generator):
    task = task_for(generator, "x86_64", "long_reduce")
    results = attempt(task.claim, task.listing, seconds=0.05)
    assert all(result.startswith("timed out") for result in results.values())
    assert len(report.failures(report.of_proofs([(task, results)]))) == len(PROPERTIES)


def with_files(monkeypatch, generator, change):
    files = dict(targets.generate(generator, "aarch64"))
    files["kernels.rs"] = change(files["kernels.rs"])
    monkeypatch.setattr(targets, "generate", lambda *_: files)
    return targets.survey(generator, "aarch64")


def test_a_kernel_without_a_contract_is_a_failure(generator, monkeypatch):
    def one_more(listing):
        new = Function("words_4_cube", listing.functions["words_4_mul"].text)
        return replace(listing, functions=listing.functions | {new.name: new})

    assert with_files(monkeypatch, generator, one_more).unknown == ["words_4_cube"]


@pytest.mark.parametrize("what", ["callee", "declaration"])
def test_a_change_alters_the_digest_of_its_group_alone(generator, monkeypatch, what):
    task, before = task_for(generator, "aarch64", "words_9_mul"), survey(generator, "aarch64")

    def change(listing):
        if what == "callee":
            return edited(task, lambda text: text.replace("adcs", "adds", 1), "words_9_inner_mul")
        old, new = "words_9_jacobianadd, [3, 2]", "words_9_jacobianadd, [3, 1]"
        return replace(listing, declarations=listing.declarations.replace(old, new))

    after = with_files(monkeypatch, generator, change).groups
    changed = [n for n in after if record.digest(after[n]) != record.digest(before.groups[n])]
    assert changed == ["aarch64/words_9"]


def test_another_calling_convention_is_refused(generator):
    task = task_for(generator, "x86_64", "words_2_mul")
    function = task.listing.functions["words_2_mul"]
    other = replace(function, signature=function.signature.replace("sysv64", "win64"))
    results = attempt(task.claim, replace(task.listing, functions={other.name: other}))
    assert results[CALLING_CONVENTION] == 'it is not declared extern "sysv64"'


def test_the_table_of_widths_must_give_each_width_its_own_kernels():
    table = "pub(crate) const fn for_width(words: usize) -> Option<&'static Kernels> {\n"
    table += "    match words { 4 => Some(&WORDS_4), 5 => Some(&WORDS_%d), _ => None }\n}\n"
    assert list(Listing.read(table % 5).functions) == []
    # As a function, it is one that has no contract.
    assert list(Listing.read(table % 6).functions) == ["for_width"]


def test_the_record_is_read_however_it_was_saved_but_not_in_conflict(tmp_path):
    path, digests = tmp_path / "proved.txt", {"cortex-m0/sm2": "0f" * 16, "x86_64/sm2": "-"}
    assert record.read(path) == {}
    record.write(path, digests)
    text = path.read_text()
    path.write_text(text + "\n", "utf-8-sig", newline="\r\n")
    assert record.read(path) == digests
    for damage in (b"<<<<<<< HEAD\n", b"x86_64/sm2 -\n", b"\xff\n"):
        path.write_bytes(text.encode() + damage)
        with pytest.raises(record.Damaged, match="line 4"):
            record.read(path)


def command(*arguments):
    words = [sys.executable, "-m", "ovalis_prover", *arguments]
    return subprocess.run(words, cwd=ROOT, capture_output=True, text=True)


def test_the_command_prints_a_row_for_each_property_and_mutant(generator):
    done = command("--json", "--mutants", "cortex-m4/programs")
    rows = [
        [row[key] for key in ("kernel", "property", "result")] for row in json.loads(done.stdout)
    ]
    assert done.returncode == 0
    assert ["program", "arithmetic", "proved"] in rows
    assert ["program", "mutant with a wrong constant", "rejected"] in rows


def test_the_command_names_a_group_that_does_not_exist(generator):
    done = command("z80")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no PROCESSOR/GROUP matches 'z80" in done.stderr
