# .github/workflows/grade.yml in a student's repository: each push is graded on the course's public tests.
# OWNER/course is a public repository that holds only the files of `grader handout`.
name: Grade
on: push
permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          path: work
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: OWNER/course
          path: course
          persist-credentials: false
      - uses: OWNER/grader@main
        with:
          workspace: course
          paths: work
          fail-under: 100
