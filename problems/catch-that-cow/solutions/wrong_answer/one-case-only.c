// Wrong: only the first case is read.
#include <stdio.h>

static int steps(int farmer, int cow) {
    if (cow <= farmer) return farmer - cow;
    if (cow == 1) return 1;
    int best = 1 + cow % 2 + steps(farmer, cow / 2);
    if (cow % 2) {
        int from_beyond = 2 + steps(farmer, cow / 2 + 1);
        if (from_beyond < best) best = from_beyond;
    }
    return best < cow - farmer ? best : cow - farmer;
}

int main(void) {
    int farmer, cow;
    if (scanf("%d %d", &farmer, &cow) == 2) printf("%d\n", steps(farmer, cow));
}
