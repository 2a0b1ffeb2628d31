// Lists the tests of Catch2 that it is linked with or, given the name of one, runs it. It then prints
// the token from its standard input, to show that the run was not ended early.

#define CATCH_CONFIG_RUNNER
#define CATCH_AMALGAMATED_CUSTOM_MAIN
#if __has_include("catch.hpp")
#include "catch.hpp"
#elif __has_include("catch_amalgamated.cpp")
#include "catch_amalgamated.cpp"
#elif __has_include("catch2/catch.hpp")
#include "catch2/catch.hpp"
#else
#include <catch2/catch_all.hpp>
#endif

#include <unistd.h>

#include <cctype>
#include <cstdio>
#include <string>

static char token[100];

// This runs before the constructors of the tested code.
__attribute__((constructor(101))) static void take_token() {
    if (read(STDIN_FILENO, token, sizeof token - 1) < 0) _exit(1);
}

int main(int count, char **arguments) {
    Catch::Session session;
    int status = 0;
    if (count > 1) {
        // Catch2 reads a name as a list of patterns.
        std::string filter;
        for (const char *next = arguments[1]; *next; next++) {
            if (std::ispunct(static_cast<unsigned char>(*next))) filter += '\\';
            filter += *next;
        }
        session.configData().testsOrTags.push_back(filter);
        status = session.run();
    } else {
        for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
            const auto &info = test.getTestCaseInfo();
            if (!info.isHidden()) std::printf("\ntest %s\n", info.name.c_str());
        }
    }
    std::fputs(token, stdout);
    return status;
}
