"""validator [BOUND]: exits with 0 if standard input is a valid test, and else says why not."""

import re
import sys

bound = int(sys.argv[1]) if len(sys.argv) > 1 else 10**12
text = sys.stdin.read()
if not re.fullmatch(r"[1-9][0-9]{0,12}\n", text) or int(text) > bound:
    sys.exit(f"there must be one number from 1 to {bound}")
