name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: bash .ci/run
      - name: Build the extension and the command line
        run: npm run package && npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            grantwatch.vsix
            grantwatch-*.tgz
          if-no-files-found: error

  # A job of its own, so that no dependency's code runs with a token that can write.
  draft:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Attach both to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: >-
          gh release create "$GITHUB_REF_NAME" grantwatch.vsix grantwatch-*.tgz
          --draft --verify-tag --notes 'CHANGELOG.md says what is new.'
