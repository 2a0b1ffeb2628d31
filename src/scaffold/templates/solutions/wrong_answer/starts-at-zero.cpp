// Wrong where every number is negative.
#include <cstdio>

int main() {
    int number, largest = 0;
    std::scanf("%*d");
    while (std::scanf("%d", &number) == 1) largest = number > largest ? number : largest;
    std::printf("%d\n", largest);
}
