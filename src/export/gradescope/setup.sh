#!/bin/bash
# Gradescope runs this once, to build the image in which every upload is graded.
set -euo pipefail
cd "$(dirname "$0")"

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y @PACKAGES@
if grep -rqs --include='*.py' gradescope_utils workspace; then
    apt-get install -y python3-pip
    PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install gradescope-utils
fi

chmod +x grader
if ! ./grader --version; then
    echo "The grader does not run on this image. Choose a newer base image, or pack the static build with --binary." >&2
    exit 1
fi

# This also builds the checkers and runs the references, so that no upload waits for them.
GRADER_CACHE_DIR="$PWD/cache" ./grader verify -C workspace @FLAGS@ ||
    echo "The problems did not pass 'grader verify' here; try an upload before you release the assignment." >&2
