// Wrong: a purple tile removes the smell, but Bessie does not slide.
#include <stdio.h>

enum { WIDTH = 1002, STATES = WIDTH * WIDTH * 2 };  // a state is 2 * cell + smell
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

    queue[tail++] = 2 * (WIDTH + 1);
    for (int moves = 0; head < tail; moves++)
        for (int end = tail; head < end; head++) {
            int cell = queue[head] / 2, smell = queue[head] % 2;
            if (cell == rows * WIDTH + columns) {
                printf("%d\n", moves);
                return 0;
            }
            for (int direction = 0; direction < 4; direction++) {
                int to = cell + WAY[direction];
                if (tile[to] == 0 || (tile[to] == 3 && !smell)) continue;
                int state = 2 * to + (tile[to] == 2 || (smell && tile[to] != 4));
                if (!seen[state]) queue[tail++] = state;
                seen[state] = 1;
            }
        }
    puts("-1");
}
