name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.11" } # has conda and Chrome
          - { os: windows-2025, python: "3.11" }
          - { os: macos-26, python: "3.14" }
          - { os: macos-26-intel, python: "3.11" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Run every check
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run the checks that need no editor
        if: runner.os != 'Linux'
        run: npm test
      - name: Freeze the server, and compare its findings
        if: runner.os != 'Linux'
        run: npm run package
      - uses: actions/upload-artifact@v7
        if: always() && runner.os == 'Linux'
        with:
          name: screenshots
          path: build/screenshots
