package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"routebench/internal/proc"
	"routebench/internal/testenv"
)

const giteaSettings = `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// startGitea installs a Gitea whose administrator is ada, and gives its URL and her token.
func startGitea(t *testing.T) (url, token string) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, remove, err := proc.Scratch()
	must(err)
	t.Cleanup(remove)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	settings := filepath.Join(dir, "app.ini")
	must(os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, listener.Addr().(*net.TCPAddr).Port), 0o600))
	var owner *proc.User
	if os.Geteuid() == 0 { // as which Gitea refuses to run
		owner = &proc.User{UID: 65534, GID: 65534}
		must(os.Chown(dir, owner.UID, owner.GID))
		must(os.Chown(settings, owner.UID, owner.GID))
	}
	run := func(spec proc.Spec) string {
		output, err := proc.Run(t.Context(), spec)
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return strings.TrimSpace(output)
	}
	gitea := func(args string) proc.Spec {
		program := []string{filepath.Join(dir, "programs", "bin", "gitea"), "--work-path", dir, "--config", settings}
		return proc.Spec{Args: append(program, strings.Fields(args)...), Dir: dir, Env: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, As: owner}
	}
	run(proc.Spec{Env: os.Environ(), Args: []string{
		"micromamba", "create", "--yes", "--quiet", "--prefix", filepath.Join(dir, "programs"), "--override-channels", "--channel", "conda-forge", "--no-deps", "gitea=1.25.5",
	}})
	run(gitea("migrate"))
	run(gitea("admin user create --admin --username ada --email ada@example.com --random-password --must-change-password=false"))
	token = run(gitea("admin user generate-access-token --username ada --scopes all --raw"))
	must(listener.Close())
	server, err := proc.Start(gitea("web"))
	must(err)
	t.Cleanup(server.Kill)
	return "http://" + listener.Addr().String(), token
}

func TestGiteasOwnDocumentGivesAPassingLoadAfterEightEdits(t *testing.T) {
	needsRuntimes(t)
	testenv.Program(t, "curl")
	user := newAuthor(t)
	url, token := startGitea(t)
	user.env = append(user.env, "GITEA="+url, "API_AUTHORIZATION=token "+token)
	user.want(`curl -fsS --retry 30 --retry-delay 1 --retry-connrefused -O $GITEA/swagger.v1.json`, 0)
	user.want(`curl -fsS -H "Authorization: $API_AUTHORIZATION" -d name=lamps $GITEA/api/v1/user/repos`, 0)

	user.want("routebench requests swagger.v1.json > api.http", 0, "51 on, 416 off")
	user.edit("api.http", "@owner = text", "@owner = ada")
	user.edit("api.http", "@repo = text", "@repo = lamps")
	for _, unconfigured := range []string{"/nodeinfo", "/signing-key.gpg", "/signing-key.pub"} {
		user.edit("api.http", "### GET "+unconfigured+"\n", "### GET "+unconfigured+"\n# @weight 0\n")
	}
	for _, wanted := range []string{"200\nGET {{base}}/repos/{{owner}}/{{repo}}\n", "200\nGET {{base}}/repos/{{owner}}/{{repo}}/issues\n", "201\nPOST {{base}}/repos/{{owner}}/{{repo}}/issues\n"} {
		user.edit("api.http", "# @weight 0\n# @expect-status "+wanted, "# @expect-status "+wanted)
	}
	user.want("routebench load --url $GITEA --requests api.http -c 2 -d 2s --rounds 2 --timeout 30s", 0, "POST /repos/{owner}/{repo}/issues")
	user.want(`curl -fsS $GITEA/api/v1/repos/ada/lamps/issues/1`, 0, `"title":"text"`)
}
