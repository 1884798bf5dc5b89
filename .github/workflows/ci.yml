name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          # The tests build the releases from history.
          fetch-depth: 0
      - run: rustup default 1.95
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: cargo test --locked

      - name: Pack the programs
        if: github.ref_type == 'tag'
        shell: bash
        run: .ci/pack "snake-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH"
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: snake-*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes snake-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
