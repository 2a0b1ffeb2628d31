"""Works back from the cow: walk all the way, or get to an even point and halve it."""

import sys
from functools import lru_cache


@lru_cache(maxsize=None)
def fewest_steps(farmer: int, cow: int) -> int:
    if cow <= farmer:
        return farmer - cow
    if cow == 1:
        return 1
    odd = cow % 2
    halved = min(fewest_steps(farmer, cow // 2), fewest_steps(farmer, cow // 2 + odd))
    return min(cow - farmer, halved + odd + 1)


for line in sys.stdin:
    print(fewest_steps(*map(int, line.split())))
