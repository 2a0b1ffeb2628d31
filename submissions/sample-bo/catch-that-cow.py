# A sample submission. It shows AC in Python.
import sys

for line in sys.stdin:
    n, k = map(int, line.split())
    best = abs(n - k)
    costs = {k: 0}
    while costs:
        halves: dict[int, int] = {}
        for x, cost in costs.items():
            best = min(best, cost + abs(n - x))
            if x > max(n, 1):
                for half in x // 2, (x + 1) // 2:
                    halves[half] = min(halves.get(half, best), cost + 1 + x % 2)
        costs = halves
    print(best)
