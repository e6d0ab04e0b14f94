import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.answers.inputs import decode, encode

quick = settings(derandomize=True, max_examples=60, deadline=None)
plain_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text() | st.integers(), inner),
    max_leaves=8,
)


def carried(value):
    return decode(json.loads(json.dumps(encode(value), allow_nan=False)))


@quick
@given(plain_values)
def test_python_values_arrive_unchanged(value):
    assert repr(carried(value)) == repr(value)


@quick
@given(arrays.arrays(st.sampled_from(["f8", "f4", "i8", "?", "U3"]), arrays.array_shapes(min_side=0, max_dims=3)))
def test_arrays_arrive_bit_for_bit_and_writable(array):
    arrived = carried(array.T)
    assert (arrived.dtype, arrived.shape, arrived.tobytes()) == (array.dtype, array.T.shape, array.T.tobytes())
    assert arrived.flags.writeable


def test_a_table_keeps_its_types_and_index():
    columns = {
        "x": [0.1, np.nan],
        "n": [1, 2],
        "name": ["é", "b"],
        "level": pd.Categorical(["b", "a"], ["b", "a"], True),
    }
    table = pd.DataFrame(columns, index=pd.Index([7, 3], name="row"))
    pd.testing.assert_frame_equal(carried(table), table)
    pd.testing.assert_series_equal(carried(table["x"]), table["x"])


def test_code_cannot_be_an_input():
    with pytest.raises(TypeError, match="function cannot be sent"):
        encode({"f": lambda: 1})
