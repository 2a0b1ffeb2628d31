// Wrong: the farmer never goes past the cow, so he cannot reach 15 by way of 16.
#include <stdio.h>
#include <string.h>

static int queue[100001], steps[100001];

static int search(int farmer, int cow) {
    int head = 0, tail = 0;
    memset(steps, -1, (cow + 1) * sizeof *steps);
    steps[queue[tail++] = farmer] = 0;
    while (steps[cow] < 0) {
        int at = queue[head++], next[] = {at - 1, at + 1, 2 * at};
        for (int i = 0; i < 3; i++)
            if (next[i] >= 0 && next[i] <= cow && steps[next[i]] < 0)
                steps[queue[tail++] = next[i]] = steps[at] + 1;
    }
    return steps[cow];
}

int main(void) {
    int farmer, cow;
    while (scanf("%d %d", &farmer, &cow) == 2)
        printf("%d\n", farmer >= cow ? farmer - cow : search(farmer, cow));
}
