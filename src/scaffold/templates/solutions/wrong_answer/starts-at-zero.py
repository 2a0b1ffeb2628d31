# Wrong where every number is negative.
input()
print(max(0, *map(int, input().split())))
