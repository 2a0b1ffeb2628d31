// Dijkstra over cell and smell. A whole slide is one edge, so no direction is stored.
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>

const int WIDTH = 1002;  // a border of red tiles surrounds the maze
static char tile[WIDTH * WIDTH];
static bool settled[2 * WIDTH * WIDTH];

int main() {
    int rows, columns;
    if (std::scanf("%d %d", &rows, &columns) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        for (int column = 1; column <= columns; column++) {
            int digit = std::getchar();
            while (digit != EOF && digit < '0') digit = std::getchar();
            tile[row * WIDTH + column] = digit - '0';
        }

    std::priority_queue<std::pair<int, int>> nearest;  // minus the moves, 2 * cell + smell
    nearest.push({0, 2 * (WIDTH + 1)});
    while (!nearest.empty()) {
        int moves = -nearest.top().first, state = nearest.top().second;
        nearest.pop();
        if (settled[state]) continue;
        settled[state] = true;
        if (state / 2 == rows * WIDTH + columns) {
            std::printf("%d\n", moves);
            return 0;
        }
        for (int way : {-WIDTH, -1, 1, WIDTH}) {
            int cell = state / 2 + way, smell = state % 2, length = 1;
            if (tile[cell] == 0 || (tile[cell] == 3 && !smell)) continue;
            if (tile[cell] == 4) smell = 0;
            while (tile[cell] == 4 && tile[cell + way] != 0 && tile[cell + way] != 3) {
                cell += way;
                length++;
            }
            if (tile[cell] == 2) smell = 1;
            if (!settled[2 * cell + smell]) nearest.push({-(moves + length), 2 * cell + smell});
        }
    }
    std::puts("-1");
}
