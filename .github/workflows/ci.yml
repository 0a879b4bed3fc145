# Pawl is developed on Linux. Read a first failure on macOS or Windows as news of that system, not of the change.
# The tests of containers, of real agents and of PostgreSQL are not here: `.ci/run` runs them, as root on Debian.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  # On macOS, the tests that need /proc or util-linux's `script` are skipped.
  tests:
    name: Tests (${{ matrix.os }}, Node ${{ matrix.node }})
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, node: 20 }
          - { os: ubuntu-24.04, node: 22 }
          - { os: ubuntu-24.04, node: 24 }
          - { os: macos-15, node: 22 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: "${{ matrix.node }}", cache: npm }
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq zsh
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test

  # The tests' stages are written for bash and POSIX tools. So Windows gets only the simulation, which has no real
  # processes, and a first run of the installed command.
  windows:
    name: Install and run (Windows)
    runs-on: windows-2025
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22, cache: npm }
      - run: npm run simulate -- --seeds 200
      - run: npm run vsix
      - run: npm pack && npm install -g ./pawl-*.tgz
      - run: git init "$RUNNER_TEMP/a project"
      - name: Run a first pipeline from cmd
        shell: cmd
        working-directory: ${{ runner.temp }}/a project
        run: pawl init && pawl validate && pawl doctor && pawl run && pawl report

  # Each of these installs a program from conda-forge, with the runner's own conda.
  programs:
    name: ${{ matrix.script }}
    strategy:
      fail-fast: false
      matrix:
        script:
          ["lint:workflows", "test:install", "test:neovim", "test:reftable", "test:strands", "test:vscode"]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22, cache: npm }
      - run: echo "$CONDA/condabin" >>"$GITHUB_PATH"
      - run: npm run "$SCRIPT"
        env:
          SCRIPT: ${{ matrix.script }}
          PAWL_TEST_CHROMIUM: /usr/bin/google-chrome
