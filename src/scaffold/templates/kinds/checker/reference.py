n = int(input())
a = 2
while n % a:
    a += 1
print(a, n // a)
