# The official toolchain. It holds no course file: the grader mounts what each step may see.
ARG BASE=debian:13-slim

FROM ${BASE} AS grader
RUN apt-get update \
    && apt-get install -y --no-install-recommends g++ cmake ninja-build libseccomp-dev \
        libbenchmark-dev \
    && rm -rf /var/lib/apt/lists/*

# The dev container, in which macOS and Windows students practise with the same compiler.
FROM grader AS dev
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates gdb git passwd python3-venv \
        linux-perf valgrind \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash student
ENV LANG=C.UTF-8
USER student
