# Tests each change on Linux, macOS and Windows. The slow checks run every night, and for a tag such as v0.1.0, which
# also publishes what has passed.
name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

env:
  NIGHTLY: >-
    ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' || github.ref_type == 'tag' }}

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-24.04
    # The checks install Debian's packages, as root.
    container:
      image: node:20-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      # The checkout belongs to the runner's user, and the checks clone it.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
      - run: .ci/nightly
        if: ${{ !cancelled() && env.NIGHTLY == 'true' }}

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/runtimes
      - run: deno task test
        if: env.NIGHTLY != 'true'
      - name: Run the whole suite on each runtime, at full scale
        if: env.NIGHTLY == 'true'
        run: |
          export DOWSE_TEST_SCALE=1
          echo DOWSE_TEST_SCALE=1 >> "$GITHUB_ENV"
          deno task test --on deno,bun,node
      - name: Build and test the Deno executable
        run: |
          deno task compile dist/dowse-deno
          DOWSE_COMMAND=$(echo dist/dowse-deno*) deno run -A scripts/test.ts --on deno tests/e2e tests/release

  # Each is built on its own kind of machine, since only there is it compiled ahead of time.
  executables:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, os: ubuntu-24.04 }
          - { target: linux-arm64, os: ubuntu-24.04-arm }
          - { target: darwin-x64, os: macos-15-intel }
          - { target: darwin-arm64, os: macos-15 }
          - { target: windows-x64, os: windows-2025 }
          - { target: windows-arm64, os: windows-11-arm }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/runtimes
      - run: deno task release "$TARGET"
      - name: Test the executable
        env:
          DOWSE_TEST_SCALE: ${{ env.NIGHTLY == 'true' && '1' || '' }}
        run: |
          sum=$(echo dist/release/*.sha256)
          DOWSE_COMMAND=${sum%.sha256} deno run -A scripts/test.ts --on deno tests/e2e tests/release
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/release/
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [checks, tests, executables]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      # JSR takes this in place of a secret, once the package is linked to the repository.
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/runtimes
      - name: Check that the tag is the version
        run: |
          version=v$(node -p 'require("./package.json").version')
          [[ $GITHUB_REF_NAME == "$version" ]] || { echo "the tag is $GITHUB_REF_NAME, but dowse is $version"; exit 1; }
      - uses: actions/download-artifact@v8
        with:
          path: dist/release
          merge-multiple: true
      - run: npm pack --pack-destination dist/release
      - run: deno publish
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
