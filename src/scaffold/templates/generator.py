"""generator SEED COUNT BOUND: prints COUNT numbers from -BOUND to BOUND."""

import sys

seed, count, bound = map(int, sys.argv[1:])
numbers = []
for _ in range(count):
    # The same arguments must always give the same input.
    seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
    numbers.append((seed >> 32) % (2 * bound + 1) - bound)
print(count)
print(*numbers)
