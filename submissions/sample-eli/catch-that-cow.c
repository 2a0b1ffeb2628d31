// A sample submission. It shows WA: an odd point is only ever reached from below, never from beyond.
// This student has no file for bessies-dream, which shows MISSING.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n, k;
    while (scanf("%d %d", &n, &k) == 2) {
        int best = abs(k - n), steps = 0;
        for (; k > 1; k /= 2) {
            steps += 1 + k % 2;
            if (steps + abs(k / 2 - n) < best) best = steps + abs(k / 2 - n);
        }
        printf("%d\n", best);
    }
}
