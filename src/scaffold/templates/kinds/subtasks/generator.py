"""generator SEED [BOUND]: prints a number from BOUND / 2 to BOUND."""

import random
import sys

bound = int(sys.argv[2]) if len(sys.argv) > 2 else 100
# The same arguments must always give the same input.
print(random.Random(int(sys.argv[1])).randint(bound // 2, bound))
