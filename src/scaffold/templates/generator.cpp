// generator SEED COUNT BOUND: prints COUNT numbers from -BOUND to BOUND.
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
    if (argc != 4) return 1;
    unsigned long long seed = std::strtoull(argv[1], nullptr, 10);
    long long count = std::atoll(argv[2]), bound = std::atoll(argv[3]);
    std::printf("%lld\n", count);
    while (count-- > 0) {
        // The same arguments must always give the same input.
        seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
        std::printf("%lld%c", (long long)(seed >> 32) % (2 * bound + 1) - bound, count ? ' ' : '\n');
    }
}
