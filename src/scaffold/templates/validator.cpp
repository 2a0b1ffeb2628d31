// Exits with 0 if standard input is a valid test, and else says why not.
#include <cctype>
#include <cstdio>
#include <cstdlib>

void require(bool holds, const char *complaint) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", complaint);
    std::exit(1);
}

// Reads an integer and the one character that must follow it.
long long integer(long long least, long long most, char end) {
    int letter = std::getchar(), sign = 1;
    if (letter == '-') sign = -1, letter = std::getchar();
    require(std::isdigit(letter), "a number is missing");
    long long size = 0;
    for (; std::isdigit(letter) && size < 1e17; letter = std::getchar()) size = size * 10 + (letter - '0');
    require(least <= sign * size && sign * size <= most, "a number is out of range");
    require(letter == end, "there must be a line with N and a line of N numbers");
    return sign * size;
}

int main() {
    for (long long left = integer(1, 100000, '\n'); left > 0; left--) {
        integer(-1000000000, 1000000000, left > 1 ? ' ' : '\n');
    }
    require(std::getchar() == EOF, "there is more after the numbers");
}
