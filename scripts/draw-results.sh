#!/usr/bin/env bash
# Draws the headline tables of docs/results.md and the README's chart from the results in docs/results.
set -euo pipefail

cd "$(dirname "$0")/.."
introduction=$(sed '/^<!-- scripts\/draw-results.sh/q' docs/results.md)
tables=$(go run . report docs/results/{run,hello}.json --format md --case github/all,hello)
printf '%s\n\n%s\n' "$introduction" "$tables" >docs/results.md
go run . report docs/results/run.json --format svg --case github/all >docs/results/ranking.svg
