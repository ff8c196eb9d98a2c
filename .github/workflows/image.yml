# Builds the image from Debian's official base, which the tests do not use, and checks the labs in it.
name: Image

on:
  push:
    branches: [main]
    paths: [docker/**, .devcontainer/**, grader/harness/**]
  workflow_dispatch:

permissions:
  contents: read

env:
  PERFLAB_YES: "1"
  PERFLAB_BASE_IMAGE: debian:13-slim

jobs:
  build:
    if: vars.PERFLAB_UPSTREAM == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: sudo sysctl vm.mmap_rnd_bits=28
      - name: Check the labs in the grading image
        run: ./perflab verify --container --untimed 2>&1 || [ $? -eq 3 ]
      - name: Build the dev container
        run: docker build --target dev docker
