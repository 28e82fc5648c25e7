from hypothesis import given, settings
from hypothesis import strategies as st

from ringbench.agent.batches import PART_SECONDS, Batches

_IMPLS = st.lists(st.tuples(st.sampled_from("abc"), st.text("xyz", min_size=1)), unique=True)


def sizes_and_impls(impls, seconds_each):
    batches, sizes, taken = Batches(impls), [], []
    while batches.waiting:
        batch = batches.peek()
        sizes.append(len(batch.impls))
        taken += [(batch.scheme, impl) for impl in batch.impls]
        batches.complete(batch, seconds_each * len(batch.impls))
    return sizes, taken


@settings(derandomize=True)
@given(_IMPLS, st.floats(0, 1000))
def test_every_impl_is_taken_once(impls, seconds):
    assert sorted(sizes_and_impls(impls, seconds)[1]) == sorted(impls)


def test_parts_start_small_and_grow_to_fit_their_time():
    impls = [("a", str(n)) for n in range(25)]
    assert sizes_and_impls(impls, PART_SECONDS / 10)[0] == [1, 4, 10, 10]
    assert set(sizes_and_impls(impls, 2 * PART_SECONDS)[0]) == {1}
