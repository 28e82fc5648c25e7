from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ringbench.formats.numbers import NumberReader
from ringbench.formats.text import FormatError

STYLES = [(",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", "."), ("", "."), ("", ",")]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, 10**13), st.integers(0, 4), st.sampled_from(STYLES))
def test_a_number_is_read_rightly_or_called_ambiguous(digits, places, style):
    number = Decimal(digits).scaleb(-places)
    text = f"{number:,f}".translate({ord(","): style[0], ord("."): style[1]})
    named = NumberReader((), "point" if style[1] == "." else "comma")
    assert named.read(text, 1) == float(number)
    try:
        assert NumberReader([(1, text)]).read(text, 1) == float(number)
    except FormatError as error:
        assert "ambiguous" in error.cause
        assert text[-4] in ".," and len(text) <= 7


def test_other_cells_settle_a_doubtful_one():
    assert NumberReader([(1, "0,5")]).read("1.234", 2) == 1234
    assert NumberReader([(1, "0.5")]).read("1.234", 2) == 1.234
    assert NumberReader([], comma_separated=True).read("1,234", 2, count=True) == 1234


@pytest.mark.parametrize("text", ["1,23,4", "12 34", "1e999", "inf", "0x10", "--1", "1.2.3", "e5"])
def test_what_is_not_a_number(text):
    with pytest.raises(FormatError, match="not a number"):
        NumberReader([]).read(text, 1)
