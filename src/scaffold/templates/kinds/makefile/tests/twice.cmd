seq 4 | ./reverse | ./reverse
