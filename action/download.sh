#!/bin/bash
# Puts the released binary into the folder $2. $1 is the address of the release's files.
# It fails, and leaves no binary, if the release has none for this machine or its checksum is wrong.
set -euo pipefail
archive=grader-$(uname -m)-linux.tar.gz
mkdir -p "$2"
cd "$2"
for file in "$archive" SHA256SUMS; do
    curl --fail --silent --show-error --location --retry 3 --output "$file" "$1/$file"
done
grep --fixed-strings "  $archive" SHA256SUMS | sha256sum --check --quiet
tar --extract --file "$archive" grader
