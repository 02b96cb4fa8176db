#!/usr/bin/env bash
# Runs golangci-lint on all Go code: the tool, its tests, test subjects and every router's adapter.
set -euo pipefail

cd "$(dirname "$0")/.."
root=$PWD
tools=${XDG_CACHE_HOME:-$HOME/.cache}/routebench-lint
linter=$tools/golangci-lint-v2.15.0/golangci-lint
[[ -x $linter ]] || GOBIN=$(dirname "$linter") go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

lint() {
    "$linter" run --config "$root/.golangci.yml" --allow-parallel-runners --show-stats=false "$@"
}

lint ./...

# The go command's ./... passes over testdata.
git ls-files '*/testdata/*.go' | xargs -n1 dirname | sort -u | while read -r folder; do
    if [[ -e $folder/go.mod ]]; then
        (cd "$folder" && lint .)
    elif [[ -e $folder/subject.toml ]]; then
        lint "./$folder"
    fi
done

# Each adapter has its own dependencies, so each is linted in a copy of the harness that has only those.
module=$tools/src/routebench
rm -rf "$module"
mkdir -p "$module"
cp -R adapter _subjects "$module"
cp -R --parents internal/route internal/syntax internal/wire internal/worker internal/workload/scenario "$module"
cd "$module"
for source in _subjects/*/main.go; do
    folder=$(dirname "$source")
    echo "linting $folder"
    gopath=$(sed -n 's/^gopath = "\(.*\)"/\1/p' "$folder/subject.toml")
    rm -f go.mod go.sum
    if [[ -n $gopath ]]; then
        GO111MODULE=off GOPATH=$tools:$gopath lint "./$folder"
        continue
    fi
    cp "$folder/pins.mod" go.mod
    [[ ! -e $folder/pins.sum ]] || cp "$folder/pins.sum" go.sum
    CGO_ENABLED=0 lint --build-tags "$(sed -n 's/^tags = //p' "$folder/subject.toml" | tr -d '[]" ')" "./$folder"
done
