// A sample submission. It shows AC in C++.
#include <algorithm>
#include <cstdio>

int solve(int n, int k) {
    if (n >= k) return n - k;
    if (n == 0) return 1 + solve(1, k);
    if (k % 2 == 1) return 1 + std::min(solve(n, k - 1), solve(n, k + 1));
    return std::min(k - n, 1 + solve(n, k / 2));
}

int main() {
    for (int n, k; std::scanf("%d %d", &n, &k) == 2;) std::printf("%d\n", solve(n, k));
}
