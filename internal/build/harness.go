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

const (
	harnessModule = "routebench"
	oldestGo      = "1.22"
)

// Harness is the module that a Go subject imports as routebench: the adapter
// package and what it needs, without tests.
func Harness(sources fs.FS) (fs.FS, error) {
	module := fstest.MapFS{"go.mod": {Data: []byte("module " + harnessModule + "\n\ngo " + oldestGo + "\n")}}
	for _, pattern := range []string{"adapter/*.go", "internal/route/*.go", "internal/syntax/*.go", "internal/wire/*.go", "internal/worker/*.go", "internal/workload/scenario/*.go"} {
		paths, err := fs.Glob(sources, pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			data, err := fs.ReadFile(sources, path)
			if err != nil {
				return nil, err
			}
			if !strings.HasSuffix(path, "_test.go") {
				module[path] = &fstest.MapFile{Data: data}
			}
		}
	}
	return module, nil
}

// harnessDir unpacks the harness where both modules and GOPATH can find it. It
// compiles it once, so that builds side by side do not each compile net/http.
func (b *Builder) harnessDir(ctx context.Context, tools toolchain) (string, error) {
	files, err := Harness(b.Sources)
	if err != nil {
		return "", err
	}
	source, err := hashSource(files)
	if err != nil {
		return "", err
	}
	within := filepath.Join("src", harnessModule)
	root, err := b.Cache.Entry(ctx, "harness", cache.Key(source, tools.settings, tools.platform), func(root string) error {
		b.showBuilding("the harness")
		if err := os.CopyFS(filepath.Join(root, within), files); err != nil {
			return err
		}
		_, err := tools.run(ctx, filepath.Join(root, within), "build", "./...")
		return err
	})
	return filepath.Join(root, within), err
}
