import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ringbench.stats.changes import find_changes


def positions(values, **options):
    return [change.index for change in find_changes(values, **options)]


def noisy(deviation, points=120, seed=0):
    return 100_000 * (1 + np.random.default_rng(seed).normal(0, deviation, points))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([], []),
        ([7], []),
        ([7] * 50, []),
        ([2094866] * 5 + [2094867] * 5, [5]),
        ([5, 5, 5, 6], [3]),
        ([5, 5, 5, 6, 7, 7, 7], [3, 4]),
        ([5, 5, 5, 6, 6, 5, 5, 5], [3, 5]),
        ([5, 5, 5, 9, 5, 5, 5], []),
        ([5, 5, 5, 9, 8, 5, 5, 5, 5], []),
        ([5, 5, 5, 0, float("nan"), 6, 6, 6], [5]),
        ([10000] * 9 + [10001] + [10000] * 9 + [10001] * 2 + [10000] * 9, []),
    ],
)
def test_histories_without_noise(values, expected):
    assert positions(values) == expected


def test_a_count_that_differs_for_one_commit_is_two_changes():
    assert positions([5, 5, 9, 5, 5], exact=True) == [2, 3]


def test_the_same_step_is_a_change_on_a_quiet_board_and_not_on_a_loud_one():
    step = np.repeat([1, 1.006], 60)
    (change,) = find_changes(noisy(0.0003) * step)
    assert (change.index, change.previous) == (60, 59)
    assert change.ratio == pytest.approx(1.006, abs=0.0003)
    assert positions(noisy(0.014) * step) == []


def test_spikes_and_failed_readings_are_no_changes():
    values = noisy(0.003)
    values[[0, 30, 70, 71, 119]] *= 1.12
    values[50] = 0
    assert positions(values) == []


def test_noise_is_judged_where_it_occurs():
    values = np.concatenate([noisy(0.05, 60), noisy(0.0005, 80) * np.repeat([1, 1.01], 40)])
    assert positions(values) == [100]


def test_two_steps_in_a_row_are_both_found():
    assert positions(noisy(0.001, 41) * np.repeat([1, 0.9, 0.8], [20, 1, 20])) == [20, 21]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.floats(1e-9, 1e15) | st.sampled_from([0.0, 100.0, 101.0]), max_size=40))
def test_changes_are_ordered_and_real(values):
    changes = find_changes(values)
    assert [change.index for change in changes] == sorted({change.index for change in changes})
    for change in changes:
        assert values[change.previous] > 0 and values[change.index] > 0
        assert change.previous < change.index
