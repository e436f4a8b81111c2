"""The docstrings, and the examples in the README and the guides."""

import doctest
import pathlib
import re

import pytest

import ovalis

ROOT = pathlib.Path(__file__).parents[3]
GUIDES = [page for page in ROOT.glob("docs/guides/*.md") if "```python" in page.read_text("utf-8")]
assert GUIDES


def test_the_examples():
    readme = str(ROOT / "bindings/python/README.md")
    for result in [doctest.testfile(readme, module_relative=False), doctest.testmod(ovalis)]:
        assert result.attempted and not result.failed


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.stem)
def test_the_guides(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for block in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        exec(block, {})


def test_everything_public_has_a_docstring():
    items = {name: getattr(ovalis, name) for name in ovalis.__all__ if name != "__version__"}
    for owner, item in list(items.items()):
        members = vars(item) if isinstance(item, type) else {}
        items |= {f"{owner}.{name}": getattr(item, name) for name in members if name[0] != "_"}
    assert "PrivateKey.sign" in items
    assert [name for name, item in items.items() if not item.__doc__] == []
