# Publishes the course's site. docs/class/edition.md says how to switch it on.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    if: vars.PERFLAB_SITE_URL != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # Not ./perflab, which would install the C++ toolchain. The site's figures are stored.
      - name: Install MkDocs
        run: |
          python3 -m venv .venv
          .venv/bin/python -m pip install -r requirements.txt -r requirements-charts.txt -r requirements-site.txt
      - name: Build
        run: .venv/bin/python -P -m mkdocs build --strict
        env:
          NO_MKDOCS_2_WARNING: "1"
          PERFLAB_SITE_URL: ${{ vars.PERFLAB_SITE_URL }}
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: build/site

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write # to deploy
      id-token: write # to prove that the deployment comes from this workflow
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
