"""Lists the pytest tests of one file, or runs one of them. It is compiled for every test, so the code is elsewhere."""

from grader_pytest_plugin import main

main()
