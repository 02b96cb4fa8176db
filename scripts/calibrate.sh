#!/usr/bin/env bash
# Measures every target in docs/accuracy.md beside its peer. Run nothing else meanwhile.
#
# Usage: scripts/calibrate.sh [PATTERN]
set -euo pipefail

cd "$(dirname "$0")/.."
go test -p 1 -run '^$' -bench "^BenchmarkTarget${1:-}" -benchtime 1x -timeout 0 ./... |
    grep --line-buffered -vE '^(\?|ok|PASS|goos|goarch|pkg|cpu)'
