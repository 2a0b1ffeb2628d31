# .github/workflows/problems.yml in a problem set: the committed tests are current, and the problems are sound.
name: Problems
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/grader@main
        with:
          command: regen
          args: --check
      - uses: OWNER/grader@main
        with:
          command: verify
