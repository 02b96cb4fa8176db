package main

import (
	"debug/elf"
	"path/filepath"
	"testing"

	"routebench/internal/build"
	"routebench/internal/cache"
	"routebench/internal/subject"
	"routebench/internal/testenv"
)

// It also shows that the binary carries all of the agent's source.
func TestTheAgentAndSubjectsAreBuiltForAnotherMachine(t *testing.T) {
	testenv.Thorough(t)
	store, errStore := cache.Open()
	catalog, errCatalog := subject.NewCatalog(sources)
	if errStore != nil || errCatalog != nil {
		t.Fatal(errStore, errCatalog)
	}
	builder := build.Builder{Sources: sources, Cache: store, Elsewhere: build.Platform{OS: "linux", Arch: "arm64"}}
	agent, errAgent := builder.Agent(t.Context(), builder.Elsewhere)
	subjects, errSubjects := catalog.Select([]string{"chi"})
	if errAgent != nil || errSubjects != nil {
		t.Fatal(errAgent, errSubjects)
	}
	for _, path := range []string{agent, filepath.Join(builder.BuildAll(t.Context(), subjects)[0].Dir, "subject.bin")} {
		program, err := elf.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if program.Machine != elf.EM_AARCH64 || program.Section(".interp") != nil {
			t.Errorf("%s is for %v, or is not static", path, program.Machine)
		}
		program.Close()
	}
}
