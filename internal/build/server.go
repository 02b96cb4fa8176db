package build

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"routebench/internal/cache"
	"routebench/internal/proc"
)

// buildServer runs the manifest's commands in a copy of the folder.
func (b *Builder) buildServer(ctx context.Context, built *Built) error {
	code, err := built.hashServer()
	if err != nil {
		return err
	}
	key := cache.Key(code, built.Variant, built.toolStamps(), runtime.GOOS, runtime.GOARCH)
	entry, err := b.entry(ctx, built.Name, key, func(dir string) error {
		b.showBuilding(built.ID)
		built.Dir = filepath.Join(dir, built.Nest)
		if err := built.copyServer(); err != nil {
			return err
		}
		for _, command := range append(slices.Clone(built.Prepare), built.Build) {
			if len(command) == 0 {
				continue
			}
			if _, err := runBuildStep(ctx, built.command(command, os.Environ(), nil)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	built.Dir = filepath.Join(entry, built.Nest)
	built.Info.Version = cmp.Or(built.askVersion(ctx, built.Version), built.Info.Version)
	built.Info.Runtime = strings.TrimSpace(built.Runtime + " " + built.askVersion(ctx, built.RuntimeVersion))
	return nil
}

// toolStamps change when a required program or library is upgraded.
func (b *Built) toolStamps() []any {
	var stamps []any
	programs := slices.Clone(b.Build[:min(1, len(b.Build))])
	for _, requirement := range b.Requires {
		programs = append(programs, requirement.Program, requirement.File)
	}
	for _, name := range programs {
		if path, err := proc.Find(name, b.Folder); err == nil {
			name = path
		}
		if info, err := os.Stat(name); err == nil {
			stamps = append(stamps, name, info.Size(), info.ModTime().Unix())
		}
	}
	return stamps
}

var dottedNumber = regexp.MustCompile(`\d+(\.\d+)+(\.Final)?`)

// askVersion asks on every run, since a system library can change under a cached build.
func (b *Built) askVersion(ctx context.Context, command []string) string {
	if len(command) == 0 {
		return ""
	}
	output, err := proc.Run(ctx, b.command(command, os.Environ(), nil))
	if err != nil {
		return ""
	}
	return dottedNumber.FindString(output)
}
