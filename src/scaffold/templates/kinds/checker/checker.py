"""checker INPUT OUTPUT ANSWER: exits with 0 if OUTPUT is right, and else says why not."""

import re
import sys
from pathlib import Path

n = int(Path(sys.argv[1]).read_bytes())
# A program may print anything, and a checker that crashes grades nobody.
found = re.fullmatch(rb"\s*([0-9]{1,10})\s+([0-9]{1,10})\s*", Path(sys.argv[2]).read_bytes())
if not found:
    sys.exit("the output must be two whole numbers")
a, b = int(found[1]), int(found[2])
if min(a, b) < 2:
    sys.exit("each factor must be greater than 1")
if a * b != n:
    sys.exit(f"{a} * {b} is not {n}")
