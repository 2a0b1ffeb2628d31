import pytest
from stats import median


@pytest.mark.parametrize("numbers, expected", [([7], 7), ([9, 1, 4], 4)], ids=["one", "unsorted"])
def test_odd_length(numbers, expected):
    assert median(numbers) == expected
