from pathlib import Path

import pytest

from tests.chapters.running import run_chapter

_HERE = Path(__file__).parent


def _number(item):
    """The chapter that a test is about: its `number` parameter, or the NN of test_NN.py."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return parameters.get("number") or item.path.stem.split("_")[1]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Run each chapter's tests together on one worker, so that the chapter runs once for all."""
    own = [item for item in items if item.path.parent == _HERE]
    for item in own:
        item.add_marker(pytest.mark.xdist_group(_number(item)))
    items.sort(key=lambda item: _number(item) if item.path.parent == _HERE else "~")


@pytest.fixture
def chapter(request):
    """The names bound by the solved chapter."""
    return run_chapter(_number(request.node))
