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
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.95
      - if: matrix.os == 'ubuntu-latest'
        run: .ci/run
      # This skips the tests that need a program which the machine lacks.
      - if: matrix.os != 'ubuntu-latest'
        run: cargo test --locked

      - name: Pack the programs
        if: github.ref_type == 'tag'
        shell: bash
        run: |
          archive=$(.ci/pack)
          .ci/try-package "$archive"
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: snake-*

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: .ci/publish "$GITHUB_REF_NAME" snake-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
