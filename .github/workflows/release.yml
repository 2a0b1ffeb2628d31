# Builds, tests and publishes the archives, checksums and wheels of a version tag.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: x86_64-linux }
          - { runner: ubuntu-24.04-arm, platform: aarch64-linux }
          - { runner: macos-14, platform: aarch64-macos }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --locked --test without_sandbox
      - if: runner.os == 'Linux'
        run: cargo test --locked --test cli -- containment limits grading
      - run: pip install maturin
      - run: maturin build --release --compatibility manylinux2014 --out dist
      - name: Install the wheel, and grade with it
        run: |
          python -m venv installed
          installed/bin/pip install dist/*.whl
          installed/bin/grader init "$RUNNER_TEMP/course"
          installed/bin/grader verify --no-sandbox -C "$RUNNER_TEMP/course"
      - name: Pack the binary
        run: |
          cp installed/bin/grader .
          tar -czf "dist/grader-$PLATFORM.tar.gz" grader LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl > SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
