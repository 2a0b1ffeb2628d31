// A sample submission. It shows TLE: it tries every beam with 0 mirrors, then 1, and so on,
// and remembers nothing, so a hall full of places before a long way out is hopeless.
#include <cstdio>

const int dr[] = {0, 1, 0, -1}, dc[] = {1, 0, -1, 0};
char grid[52][53];

bool shine(int r, int c, int d, int mirrors) {
    for (r += dr[d], c += dc[d]; grid[r][c] && grid[r][c] != '*'; r += dr[d], c += dc[d]) {
        if (grid[r][c] == '#') return true;
        if (grid[r][c] == '!' && mirrors > 0)
            if (shine(r, c, (d + 1) % 4, mirrors - 1) || shine(r, c, (d + 3) % 4, mirrors - 1))
                return true;
    }
    return false;
}

int main() {
    int n, row = 0, column = 0;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; r++) {
        if (std::scanf("%50s", grid[r] + 1) != 1) return 1;
        for (int c = 1; c <= n; c++)
            if (grid[r][c] == '#' && row == 0) row = r, column = c;
    }
    grid[row][column] = '*';
    int tries = 0;
    while (!shine(row, column, tries % 4, tries / 4)) tries++;
    std::printf("%d\n", tries / 4);
}
