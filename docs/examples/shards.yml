# .github/workflows/class.yml in a private workspace: four runners share the class, and a fifth merges their results.
name: Class
on: workflow_dispatch
permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/grader@main
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          results: shard-${{ matrix.shard }}.json
      # A judge error fails the step above, but its results belong in the merge.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true

  merge:
    needs: grade
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - uses: OWNER/grader@main
        with:
          command: report
          paths: shard-*.json
          results: class/results.json
          args: |
            --report=class/grades.csv
            --report=class/report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: class
          path: class
