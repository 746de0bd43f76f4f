CFLAGS = -O2 -Wall -Wextra -Werror

.PHONY: test
test: words_test
	./words_test

words_test: tests/words_test.c libwords.a
	$(CC) $(CFLAGS) -o $@ $^

libwords.a: src/count.o src/longest.o
	$(AR) rcs $@ $^
