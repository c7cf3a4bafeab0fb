name: Runtimes
description: Installs the Node, Deno and Bun that dowse is tested on, and its dependencies.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 20
    - uses: denoland/setup-deno@v2
      with:
        deno-version: 2.9.6
    - uses: oven-sh/setup-bun@v2
      with:
        bun-version: 1.5.0
    - run: deno install
      shell: bash
