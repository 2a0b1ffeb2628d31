import pytest
from stats import median


def test_even_length():
    assert median([1, 2, 4, 9]) == 3


def test_empty():
    with pytest.raises(ValueError):
        median([])
