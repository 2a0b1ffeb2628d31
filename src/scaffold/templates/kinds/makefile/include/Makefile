reverse: $(wildcard *.c)
	$(CC) -O2 -o $@ $^
