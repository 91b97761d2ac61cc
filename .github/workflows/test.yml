name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.os }}-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - if: runner.os == 'Linux'
        run: .ci/run
      # Each system has code of its own for clippy to see.
      - if: runner.os != 'Linux'
        run: npm run lint
      - if: runner.os != 'Linux'
        run: npm test
