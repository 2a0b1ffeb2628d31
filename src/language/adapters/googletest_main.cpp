// Lists the tests of GoogleTest that it is linked with or, given the name of one, runs it. It then
// prints the token from its standard input, to show that the run was not ended early.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

static char token[100];

// This runs before the constructors of the tested code.
__attribute__((constructor(101))) static void take_token() {
    if (read(STDIN_FILENO, token, sizeof token - 1) < 0) _exit(1);
}

// GoogleTest captures output in a file of /tmp, where the sandbox lets no program write.
extern "C" __attribute__((weak)) int mkstemp(char *name) {
    if (std::strncmp(name, "/tmp/", 5) == 0) std::memmove(name, name + 5, std::strlen(name) - 4);
    return mkostemp(name, 0);
}

int main(int count, char **arguments) {
    const char *selected = count > 1 ? arguments[1] : nullptr;
    int only_name = 1;
    testing::InitGoogleTest(&only_name, arguments);
    int status = 0;
    if (selected) {
        testing::GTEST_FLAG(filter) = selected;
        testing::GTEST_FLAG(print_time) = false;
        status = RUN_ALL_TESTS();
    } else {
        const testing::UnitTest &all = *testing::UnitTest::GetInstance();
        for (int index = 0; index < all.total_test_suite_count(); index++) {
            const testing::TestSuite &suite = *all.GetTestSuite(index);
            for (int test = 0; test < suite.total_test_count(); test++) {
                std::printf("\ntest %s.%s\n", suite.name(), suite.GetTestInfo(test)->name());
            }
        }
    }
    std::fputs(token, stdout);
    return status;
}
