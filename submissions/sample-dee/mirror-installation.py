# A sample submission. It shows AC in Python.
import heapq

n = int(input())
grid = [input() for _ in range(n)]
start, goal = [(r, c) for r in range(n) for c in range(n) if grid[r][c] == "#"]
heap = sorted((0, *start, dr, dc) for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)))
done = set()
while heap[0][1:3] != goal:
    mirrors, r, c, dr, dc = heapq.heappop(heap)
    if not (0 <= r < n and 0 <= c < n) or grid[r][c] == "*" or (r, c, dr, dc) in done:
        continue
    done.add((r, c, dr, dc))
    heapq.heappush(heap, (mirrors, r + dr, c + dc, dr, dc))
    if grid[r][c] == "!":
        heapq.heappush(heap, (mirrors + 1, r + dc, c + dr, dc, dr))
        heapq.heappush(heap, (mirrors + 1, r - dc, c - dr, -dc, -dr))
print(heap[0][0])
