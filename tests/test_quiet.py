import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from annlab.quiet import quietly


def test_only_this_category_is_silenced_and_only_in_this_thread_and_block():
    with warnings.catch_warnings(action="error"):
        with quietly(UserWarning), ThreadPoolExecutor(1) as pool:
            warnings.warn("expected", UserWarning, stacklevel=1)
            assert pool.submit(warnings.warn, "elsewhere", UserWarning).exception()
            with pytest.raises(RuntimeWarning):
                warnings.warn("another kind", RuntimeWarning, stacklevel=1)
        with pytest.raises(UserWarning):
            warnings.warn("afterwards", UserWarning, stacklevel=1)


def test_quiet_survives_when_another_thread_restores_its_filters():
    with warnings.catch_warnings(action="error"):
        with quietly():
            other = warnings.catch_warnings()
        other.__enter__()
        with quietly():
            other.__exit__(None, None, None)
            warnings.warn("expected", UserWarning, stacklevel=1)
