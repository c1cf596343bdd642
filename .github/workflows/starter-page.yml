# Publishes the starter page with GitHub Pages. docs/reference/live-page.md says how to switch that on.
name: Starter page

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency: starter-page

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          mkdir _site
          sh run lsviz page --out _site/index.html
      - uses: actions/upload-pages-artifact@v4

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v4
