// A sample submission. It shows WA: purple tiles never remove the smell.
// This student has no file for mirror-installation, which shows MISSING.
#include <stdio.h>

struct state { short r, c; unsigned char way, smell; int moves; };
static const int dr[] = {0, 1, 0, -1}, dc[] = {1, 0, -1, 0};
static char grid[1002][1002], seen[1002][1002][4][2];
static struct state queue[8000001];

int main(void) {
    int n, m, count = 1;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int i = 0; i < n * m; i++) {
        getchar();
        grid[i / m + 1][i % m + 1] = getchar() - '0';
    }
    queue[0] = (struct state){1, 1, 0, 0, 0};
    for (struct state *s = queue; s < queue + count; s++) {
        if (s->r == n && s->c == m) return printf("%d\n", s->moves) < 0;
        int ahead = grid[s->r + dr[s->way]][s->c + dc[s->way]];
        for (int d = 0; d < 4; d++) {
            if (grid[s->r][s->c] == 4 && ahead % 3 != 0 && d != s->way) continue;
            int r = s->r + dr[d], c = s->c + dc[d], smell = s->smell || grid[r][c] == 2;
            if (grid[r][c] == 0 || (grid[r][c] == 3 && !smell) || seen[r][c][d][smell]) continue;
            seen[r][c][d][smell] = 1;
            queue[count++] = (struct state){r, c, d, smell, s->moves + 1};
        }
    }
    puts("-1");
}
