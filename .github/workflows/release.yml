name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - run: bash .ci/run

  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64-msvc, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64-msvc, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install ziglang==0.15.2 cargo-zigbuild==0.24.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - run: npm run prebuilds -- "$PLATFORM"
      - name: Test the binary that was packed
        run: |
          cp "dist/pi-todo-native-$PLATFORM"/*.node .
          if [[ $PLATFORM == *-musl ]]; then
            docker run --rm -v "$PWD:/src" -w /src node:24-alpine node --test __test__/api.test.mjs
          else
            node --test __test__/api.test.mjs
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*.tgz

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, build]
    runs-on: ubuntu-24.04
    # npm trusts this workflow's identity, so there is no token. That needs npm 11.5.1 or later.
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with: { node-version: "^24.5.0" }
      - uses: actions/download-artifact@v5
      - name: Publish the platforms, then the package that depends on them
        run: |
          version=${GITHUB_REF_NAME#v}
          # npm refuses a prerelease with no tag. A release names none, so npm will not move `latest` backwards.
          flags=(--access public)
          if [[ $version == *-* ]]; then flags+=(--tag next); fi
          for tarball in ./*/pi-todo-native-*-"$version".tgz "./linux-x64-gnu/pi-todo-native-$version.tgz"; do
            name=$(basename "$tarball" "-$version.tgz")
            # A run that failed halfway can be run again.
            if [[ $(npm view "$name@$version" version 2>/dev/null) != "$version" ]]; then
              npm publish "$tarball" "${flags[@]}"
            fi
          done
