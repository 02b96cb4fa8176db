package build

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"routebench/internal/cache"
)

// Agent builds the program that works for routebench on another machine, and returns its path.
func (b *Builder) Agent(ctx context.Context, platform Platform) (string, error) {
	tools, err := findToolchain(ctx, "")
	if err != nil {
		return "", err
	}
	tools.platform = platform
	files, err := agentSource(b.Sources)
	if err != nil {
		return "", err
	}
	source, err := hashSource(files)
	if err != nil {
		return "", err
	}
	const program = "agent.bin"
	dir, err := b.Cache.Entry(ctx, "agent", cache.Key(source, tools.settings, platform), func(dir string) error {
		b.Progress.Begin("Building the agent into the cache; later runs skip this", 1)
		defer b.Progress.End()
		if err := os.CopyFS(dir, files); err != nil {
			return err
		}
		_, err := tools.run(ctx, dir, "build", "-o", program, "-trimpath", "-ldflags=-s -w", "./internal/agent/program")
		return err
	})
	return filepath.Join(dir, program), err
}

// agentSource is all that the binary carries, less subjects and tests.
func agentSource(sources fs.FS) (fs.FS, error) {
	module := fstest.MapFS{}
	for _, root := range []string{"go.mod", "go.sum", "internal"} {
		err := fs.WalkDir(sources, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
				return err
			}
			data, err := fs.ReadFile(sources, path)
			module[path] = &fstest.MapFile{Data: data}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return module, nil
}
