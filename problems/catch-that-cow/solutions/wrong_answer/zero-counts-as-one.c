// Wrong: doubling 0 gets nowhere, so the farmer is moved to 1, but that step is not counted.
#include <stdio.h>

static int steps(int farmer, int cow) {
    if (cow <= farmer) return farmer - cow;
    if (farmer == 0) farmer = 1;
    if (cow == 1) return 0;
    int best = 1 + cow % 2 + steps(farmer, cow / 2);
    if (cow % 2) {
        int from_beyond = 2 + steps(farmer, cow / 2 + 1);
        if (from_beyond < best) best = from_beyond;
    }
    return best < cow - farmer ? best : cow - farmer;
}

int main(void) {
    int farmer, cow;
    while (scanf("%d %d", &farmer, &cow) == 2) printf("%d\n", steps(farmer, cow));
}
