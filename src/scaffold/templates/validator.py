"""Exits with 0 if standard input is a valid test, and else says why not."""

import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"[0-9]+\n-?[0-9]+( -?[0-9]+)*\n", text):
    sys.exit("there must be a line with N and a line of numbers")
count, *numbers = map(int, text.split())
if not 1 <= count <= 100_000:
    sys.exit("N is out of range")
if len(numbers) != count:
    sys.exit("there must be N numbers")
if any(abs(number) > 10**9 for number in numbers):
    sys.exit("a number is out of range")
