// Routebench benchmarks HTTP routers and web frameworks, in process and over TCP.
package main

import (
	"embed"
	"os"

	"routebench/internal/cli"
)

// sources are the built-in subjects and the harness that Go subjects are built with.
//
//go:embed all:_subjects adapter/*.go internal/route/*.go internal/syntax/*.go internal/wire/*.go internal/worker/*.go internal/workload/scenario/*.go
var sources embed.FS

func main() {
	os.Exit(cli.Main(sources, os.Args[1:]))
}
