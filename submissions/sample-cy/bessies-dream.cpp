// A sample submission. It shows CE: `columns` is never declared.
#include <cstdio>

int main() {
    int rows;
    if (std::scanf("%d %d", &rows, &columns) != 2) return 1;
    std::printf("%d\n", rows + columns - 2);
}
