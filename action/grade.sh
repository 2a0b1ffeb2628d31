#!/bin/bash
# The last step of action.yml. Its inputs come from the environment, and none is ever read as shell code.
set -u

words=("$INPUT_COMMAND")
# Adds a flag and its value, or one word, unless that is empty.
add() { [ -z "${*: -1}" ] || words+=("$@"); }
add -C "${INPUT_WORKSPACE-}"
add --problems "${INPUT_PROBLEMS-}"
add --shard "${INPUT_SHARD-}"
add --fail-under "${INPUT_FAIL_UNDER-}"
add --report "${INPUT_RESULTS:+json=$INPUT_RESULTS}"
add --report "${INPUT_JUNIT:+junit=$INPUT_JUNIT}"
while IFS= read -r word; do add "$word"; done <<<"${INPUT_ARGS-}"

summary=$(mktemp) || exit
trap 'rm -f "$summary"' EXIT
# A shard's summary would show only part of the class.
if [[ $INPUT_COMMAND =~ ^(run|verify|report)$ && -z ${INPUT_SHARD-} ]]; then
    add --report "markdown=$summary"
fi

add --
IFS=
while read -r pattern; do
    # shellcheck disable=SC2206 # With IFS empty this expands a pattern and splits nothing.
    if [ -e "$pattern" ]; then words+=("$pattern"); else words+=($pattern); fi
done <<<"${INPUT_PATHS-}"

grader "${words[@]}"
status=$?
cat "$summary" >>"$GITHUB_STEP_SUMMARY"
exit "$status"
