"""Grades a class by unit tests, each in its own process, against one plain run of the framework for each student."""

from collections.abc import Iterator

from classes import TESTS, Class, with_packages
from workspace import Workspace

ENTER = 'cd "submissions/$1" && cp ../../problems/add/unit_tests/* . && '
JARS = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"


def add_unit_tests(workspace: Workspace, file: str, outline: str, test: str) -> None:
    """`outline` has the word TESTS where the tests go, and `test` has the word INDEX."""
    tests = "\n".join(test.replace("INDEX", str(index)) for index in range(TESTS))
    workspace.write(f"problems/add/unit_tests/{file}", outline.replace("TESTS", tests))


def compare(workspace: Workspace, students: Class) -> str:
    reference = f"problems/add/reference/{students.file}"
    workspace.write(reference, students.source.replace("NUMBER", "1000"))
    return students.compare(workspace, "one run each")


def pytest(workspace: Workspace) -> Iterator[str]:
    test = "def test_INDEX():\n    assert add(INDEX, INDEX) == 2 * INDEX\n"
    add_unit_tests(workspace, "test_add.py", "from add import add\nTESTS", test)
    source = "def add(a, b):\n    return sum([a, b, NUMBER]) - NUMBER\n"
    script = ENTER + "python3 -m pytest -q || exit 255"
    yield compare(workspace, Class("students with pytest", 60, "add.py", source, script, with_packages(workspace)))


def junit(workspace: Workspace) -> Iterator[str]:
    outline = "import org.junit.*;\npublic class AddTest {\nTESTS\n}\n"
    test = "@Test public void adds_INDEX() { Assert.assertEquals(2 * INDEX, Add.add(INDEX, INDEX)); }"
    add_unit_tests(workspace, "AddTest.java", outline, test)
    source = "public class Add { static int add(int a, int b) { return a + NUMBER + b - NUMBER; } }\n"
    script = ENTER + f"javac -cp {JARS} *.java && java -cp {JARS}:. org.junit.runner.JUnitCore AddTest || exit 255"
    yield compare(workspace, Class("students with JUnit", 10, "Add.java", source, script))


def googletest(workspace: Workspace) -> Iterator[str]:
    outline = "#include <gtest/gtest.h>\nint add(int, int);\nTESTS\n"
    test = "TEST(Add, AddsINDEX) { EXPECT_EQ(add(INDEX, INDEX), 2 * INDEX); }"
    add_unit_tests(workspace, "add_test.cpp", outline, test)
    source = "int add(int a, int b) { return a + NUMBER + b - NUMBER; }\n"
    script = ENTER + "g++ -std=gnu++20 *.cpp -lgtest_main -lgtest -pthread && ./a.out || exit 255"
    yield compare(workspace, Class("students with GoogleTest", 20, "add.cpp", source, script))
