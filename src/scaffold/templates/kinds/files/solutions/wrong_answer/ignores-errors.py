import sys
from pathlib import Path

source, target = sys.argv[1:]
try:
    lines = Path(source).read_text().splitlines()
except OSError:
    lines = []
Path(target).write_text("".join(f"{line}\n" for line in sorted(lines)))
print(len(lines))
