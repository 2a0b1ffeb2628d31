#include <algorithm>
#include <iostream>

int main() {
    int count, largest;
    std::cin >> count >> largest;
    for (int number; std::cin >> number;) largest = std::max(largest, number);
    std::cout << largest << '\n';
}
