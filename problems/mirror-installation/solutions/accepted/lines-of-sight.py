"""Lights the house in rounds: each round adds one mirror, and all that can be seen from it."""

from collections.abc import Iterator

side = int(input())
house = {(row, column): cell for row in range(side) for column, cell in enumerate(input())}
start, goal = (at for at, cell in house.items() if cell == "#")


def in_sight(row: int, column: int) -> Iterator[tuple[int, int]]:
    for down, right in (-1, 0), (0, 1), (1, 0), (0, -1):
        at = row + down, column + right
        while house.get(at, "*") != "*":
            if house[at] != ".":
                yield at
            at = at[0] + down, at[1] + right


lit = {start}
newly_lit = {start}
rounds = 0
while newly_lit and goal not in lit:
    newly_lit = {at for source in newly_lit for at in in_sight(*source)} - lit
    lit |= newly_lit
    rounds += 1
print(rounds - 1)
