// A sample submission. It shows AC in C.
#include <stdio.h>

static const int dr[] = {0, 1, 0, -1}, dc[] = {1, 0, -1, 0};
static char grid[52][53];
static int legs[52][52], rows[2500], columns[2500];

int main(void) {
    int n, count = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++) {
        if (scanf("%50s", grid[r] + 1) != 1) return 1;
        for (int c = 1; c <= n; c++)
            if (grid[r][c] == '#' && count == 0) {
                rows[0] = r, columns[0] = c, count = 1;
                grid[r][c] = '.';
            }
    }
    for (int i = 0; i < count; i++)
        for (int d = 0; d < 4; d++) {
            int r = rows[i], c = columns[i], used = legs[r][c];
            for (; grid[r][c] && grid[r][c] != '*'; r += dr[d], c += dc[d]) {
                if (grid[r][c] == '#') return printf("%d\n", used) < 0;
                if (grid[r][c] == '!' && !legs[r][c]) {
                    legs[r][c] = used + 1;
                    rows[count] = r, columns[count++] = c;
                }
            }
        }
}
