package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

const addingAServer = "## Adding a server"

func TestAFrameworkInANewLanguageIsAddedByTheManualAlone(t *testing.T) {
	testenv.Program(t, "python3")
	if exec.Command("perl", "-MMojolicious", "-e", "1").Run() != nil {
		testenv.Missing(t, "needs Perl with Mojolicious")
	}
	_, page, _ := strings.Cut(manualPage(t, "servers.md"), addingAServer)
	page, _, _ = strings.Cut(page, "To bundle a server")
	a := newAuthor(t)
	a.write("openapi.yaml", "openapi: 3.0.0\npaths:\n  /users: {get: {}, post: {}}\n  /users/me: {get: {}}\n  /users/{id}/pets/{pet}: {get: {}}\n")
	a.follow(page)

	folders, _ := filepath.Glob(filepath.Join(a.dir, "routebench-results", "*"))
	if len(folders) != 4 {
		t.Fatalf("saved %v", folders)
	}
	loaded, loadErr := result.Open(folders[2])
	checked, checkErr := result.Open(folders[3])
	if loadErr != nil || checkErr != nil {
		t.Fatal(loadErr, checkErr)
	}
	row := testenv.Row(t, loaded, "./mine", "api")
	if row.Rank != 2 || row.Metrics[result.StartupMS].Value <= 0 || loaded.Subject("./mine").Language != "perl" {
		t.Errorf("under load it is %s, with rank %d and %v", row.Status, row.Rank, row.Metrics)
	}
	if row := testenv.Row(t, checked, "./mine", "routes/all"); row.Status != result.OK || !row.Warned(result.RenamedParams) {
		t.Errorf("with a reserved name it is %s: %s %v", row.Status, row.Reason, row.Warnings)
	}
}
