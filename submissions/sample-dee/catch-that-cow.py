# A sample submission. It shows RE: with the farmer at 0, the recursion never ends.
# This student has no file for bessies-dream, which shows MISSING.
import sys


def steps(n: int, k: int) -> int:
    if k <= n:
        return n - k
    if k % 2:
        return 1 + min(steps(n, k - 1), steps(n, k + 1))
    return min(k - n, 1 + steps(n, k // 2))


for line in sys.stdin:
    print(steps(*map(int, line.split())))
