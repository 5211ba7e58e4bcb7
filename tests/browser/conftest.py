import os
from pathlib import Path

import pytest

from tests.browser.lab import find_chromium, open_lab


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """One JupyterLab and one browser for all tests, on a folder that holds the blank chapters."""
    if find_chromium() is None:
        reason = "no Chromium on the PATH: install it, or name a browser in ANNLAB_CHROMIUM"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with open_lab(tmp_path_factory.mktemp("course")) as running:
        yield running
