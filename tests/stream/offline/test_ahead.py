import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.stream.offline.ahead import ITEMS_AHEAD, ahead


@given(st.lists(st.integers()))
def test_items_then_the_error_come_in_order(items):
    def failing():
        yield from items
        raise KeyError

    seen = []
    with pytest.raises(KeyError), ahead(failing()) as results:
        seen.extend(results)
    assert seen == items


def test_leaving_early_stops_the_thread_after_a_few_items():
    items = iter(range(1000))
    with ahead(items) as results:
        assert next(results) == 0
    assert next(items) <= 1 + ITEMS_AHEAD
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("ahead")]
