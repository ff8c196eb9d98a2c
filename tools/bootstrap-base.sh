#!/usr/bin/env bash
# Makes the image perflab-base:13 from Debian's packages, for machines that reach no registry.
# The grader prefers it whenever it exists. Usage: tools/bootstrap-base.sh [MIRROR]
set -euo pipefail
bash "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh" --bootstrap

# A file and not a pipe, so that a failed bootstrap cannot leave half an image.
folder=$(mktemp -d)
trap 'rm -rf -- "$folder"' EXIT
mmdebstrap --variant=apt --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
    --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' \
    trixie "$folder/base.tar" "$@"
docker import --change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin' \
    "$folder/base.tar" perflab-base:13
