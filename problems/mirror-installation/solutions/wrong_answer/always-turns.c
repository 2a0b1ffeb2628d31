// Wrong: every place that the light meets gets a mirror.
#include <stdio.h>

enum { WIDTH = 53, STATES = WIDTH * WIDTH * 4 };  // a state is 4 * cell + direction
static const int WAY[] = {-WIDTH, 1, WIDTH, -1};
static char house[WIDTH * WIDTH], queued[STATES];
static int mirrors[STATES], queue[STATES], tail;

static int is_open(int cell) { return house[cell] && house[cell] != '*'; }

static void reach(int state, int cost) {
    if (queued[state]) return;
    queued[state] = 1;
    mirrors[state] = cost;
    queue[tail++] = state;
}

int main(void) {
    int side, door = 0;
    if (scanf("%d", &side) != 1) return 1;
    for (int row = 1; row <= side; row++)
        if (scanf("%50s", house + row * WIDTH + 1) != 1) return 1;
    while (house[door] != '#') door++;

    for (int direction = 0; direction < 4; direction++) reach(4 * door + direction, 0);
    for (int head = 0; head < tail; head++) {
        int direction = queue[head] % 4, cost = mirrors[queue[head]];
        for (int cell = queue[head] / 4 + WAY[direction]; is_open(cell); cell += WAY[direction]) {
            if (house[cell] == '#' && cell != door) {
                printf("%d\n", cost);
                return 0;
            }
            if (house[cell] != '!') continue;
            reach(4 * cell + (direction + 1) % 4, cost + 1);
            reach(4 * cell + (direction + 3) % 4, cost + 1);
            break;
        }
    }
    puts("-1");
}
