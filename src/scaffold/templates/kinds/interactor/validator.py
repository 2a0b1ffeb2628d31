"""Exits with 0 if standard input is a valid test, and else says why not."""

import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"[1-9][0-9]{0,3}\n", text) or int(text) > 1000:
    sys.exit("there must be one number from 1 to 1000")
