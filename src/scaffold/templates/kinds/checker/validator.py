"""Exits with 0 if standard input is a valid test, and else says why not."""

import math
import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"[1-9][0-9]{0,9}\n", text) or not 4 <= int(text) <= 10**9:
    sys.exit("there must be one number from 4 to 10^9")
n = int(text)
if all(n % factor for factor in range(2, math.isqrt(n) + 1)):
    sys.exit("the number is prime")
