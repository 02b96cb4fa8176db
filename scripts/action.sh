#!/usr/bin/env bash
# The gate of action.yml, which gives it its inputs in the environment.
set -euo pipefail

routebench=$RUNNER_TEMP/routebench-bin/routebench

# GitHub checks out a merge of the pull request, whose first parent is the base.
find_base() {
    if [[ -n ${BASE:-} ]]; then
        echo "$BASE"
    elif [[ $(git rev-parse HEAD) == "${PULL_HEAD:-}" ]]; then
        echo "$PULL_BASE"
    elif [[ ${GITHUB_EVENT_NAME:-} == push && $BEFORE == *[1-9a-f]* ]]; then # all zeros on a new branch
        echo "$BEFORE"
    else
        # HEAD^1 does not exist in a clone of depth 1.
        git cat-file commit HEAD | awk '/^$/ { exit } $1 == "parent" { print $2; exit }'
    fi
}

base=$(find_base)
if ! commit=$(git rev-parse --verify --quiet --end-of-options "$base^{commit}"); then
    if [[ -z $base ]] || ! git fetch --quiet --no-tags --depth=1 --end-of-options origin "${base#origin/}"; then
        echo "::error::routebench could not fetch the base to compare with. Check out with fetch-depth: 0, or set the input base to a branch, tag or commit."
        exit 2
    fi
    commit=$(git rev-parse 'FETCH_HEAD^{commit}')
fi

# A built-in subject takes its router from this checkout.
subject=${SUBJECT:?}
[[ $subject == *[/@]* || $subject == .* ]] || subject+=@.

read -r -d '' -a args <<<"${ARGS:-}" || true
[[ $COMMAND != run || ${ARGS:-} == *--suite* || ${ARGS:-} == *--routes* ]] || args+=(--suite github/all)

result=$(mktemp -d "$RUNNER_TEMP/routebench-result.XXXXXX")
status=0
"$routebench" "$COMMAND" -s "$subject" --baseline "${subject%%@*}@git:$commit" --fail-over "$THRESHOLD" --out "$result" ${args[@]+"${args[@]}"} || status=$?

echo "status=$status" >>"$GITHUB_OUTPUT"
if [[ -f $result/result.json ]]; then
    echo "result=$result" >>"$GITHUB_OUTPUT"
    "$routebench" report --format md "$result" >>"$GITHUB_STEP_SUMMARY"
fi
if ((status == 4)); then
    echo "::warning::routebench could not tell whether this change is over the threshold. The job's summary says why."
    status=0
fi
exit "$status"
