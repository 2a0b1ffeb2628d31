"""interactor INPUT OUTPUT: talks to the program over standard input and output."""

import re
import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_bytes())
for _ in range(10):
    # A program may print anything or nothing, and an interactor that crashes grades nobody.
    line = sys.stdin.buffer.readline(100)
    if not re.fullmatch(rb"\s*[0-9]+\s*", line):
        sys.exit("a guess must be a whole number")
    guess = int(line)
    try:
        print("correct" if guess == secret else "higher" if guess < secret else "lower", flush=True)
    except BrokenPipeError:
        sys.stdout = None  # The program has ended, and the next read shows that.
    if guess == secret:
        sys.exit(0)
sys.exit("10 guesses were not enough")
