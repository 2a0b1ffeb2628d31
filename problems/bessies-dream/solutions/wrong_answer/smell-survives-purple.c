// Wrong: the smell survives a purple tile.
#include <stdio.h>

enum { WIDTH = 1002, STATES = WIDTH * WIDTH * 8 };  // a state is 8 * cell + 2 * direction + smell
static const int WAY[] = {-WIDTH, 1, WIDTH, -1};
static char tile[WIDTH * WIDTH], seen[STATES];
static int queue[STATES];

int main(void) {
    int rows, columns, head = 0, tail = 0;
    char line[2 * WIDTH];
    if (scanf("%d %d ", &rows, &columns) != 2) return 1;
    for (int row = 1; row <= rows && fgets(line, sizeof line, stdin); row++)
        for (int column = 0; column < columns; column++)
            tile[row * WIDTH + column + 1] = line[2 * column] - '0';

    queue[tail++] = 8 * (WIDTH + 1);
    for (int moves = 0; head < tail; moves++)
        for (int end = tail; head < end; head++) {
            int cell = queue[head] / 8, last = queue[head] / 2 % 4, smell = queue[head] % 2;
            if (cell == rows * WIDTH + columns) {
                printf("%d\n", moves);
                return 0;
            }
            int ahead = tile[cell + WAY[last]];
            int slides = tile[cell] == 4 && ahead != 0 && ahead != 3;
            for (int direction = 0; direction < 4; direction++) {
                int to = cell + WAY[direction];
                if (slides && direction != last) continue;
                if (tile[to] == 0 || (tile[to] == 3 && !smell)) continue;
                int state = 8 * to + 2 * direction + (tile[to] == 2 || smell);
                if (!seen[state]) queue[tail++] = state;
                seen[state] = 1;
            }
        }
    puts("-1");
}
