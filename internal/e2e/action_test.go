package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"routebench/internal/testenv"
)

var inputExpression = regexp.MustCompile(`^\$\{\{ inputs\.(\S+) \}\}$`)

// act runs the Action's own steps as GitHub would, until one fails.
func (a author) act(inputs map[string]string) (last testenv.Outcome) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(manualPage(a.T, "../action.yml")), &action); err != nil {
		a.Fatal(err)
	}
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			a.Errorf("an expression would be read as shell code: %s", step.Run)
		}
		runner := a
		for name, value := range step.Env {
			input := append(inputExpression.FindStringSubmatch(value), "", "")[1]
			runner.env = append(runner.env, name+"="+cmp.Or(inputs[input], action.Inputs[input].Default))
		}
		if step.Run != "" && last.Status == 0 {
			last = runner.shell("cd router\n" + step.Run)
		}
	}
	return last
}

func TestTheAction(t *testing.T) {
	t.Parallel()
	origin := newAuthor(t)
	origin.walk("### Rank it")
	origin.want(`git add -A; git commit -m base; git tag base`, 0)
	branch := func(name, start, before, after string) {
		origin.want("git checkout -b "+name+" "+start, 0)
		origin.edit("router.go", before, after)
		origin.want(fmt.Sprintf("git commit -am %[1]s; git checkout -b merge-%[1]s %s; git merge --no-ff -m merge %[1]s", name, start), 0)
	}
	branch("harmless", "base", "type Router", "// Router routes.\ntype Router")
	branch("costly", "base", "Split(req.URL.Path", "Split(strings.Clone(req.URL.Path)")
	branch("wrong", "base", "r.method == req.Method && ", "")
	branch("mended", "wrong", "if slices", "if r.method == req.Method && slices")
	branch("still-wrong", "wrong", "type Router", "// Router routes.\ntype Router")
	branch("unbuilt", "base", "type Router", "typo Router")
	branch("built", "unbuilt", "typo Router", "type Router")

	temp := t.TempDir()
	for _, pull := range []struct {
		branch, summary, printed string
		depth, status            int
	}{
		{"harmless", "Gate passed", "", 1, 0},
		{"costly", "allocations rose", "", 2, 1},
		{"mended", "Gate passed", "fixes a fault", 1, 0},
		{"still-wrong", "Gate not judged", "", 1, 3},
		{"built", "Gate inconclusive", "::warning::", 1, 0},
	} {
		runner := newAuthor(t)
		runner.want(fmt.Sprintf("git clone --depth %d -b merge-%s file://%s router", pull.depth, pull.branch, origin.dir), 0)
		runner.env = append(runner.env, "PATH="+os.Getenv("PATH"), "RUNNER_TEMP="+temp, "GITHUB_ACTION_PATH="+testenv.Root(),
			"GITHUB_OUTPUT="+runner.dir+"/output", "GITHUB_STEP_SUMMARY="+runner.dir+"/summary")
		// Time must not decide a test, so only allocations can fail this gate.
		last := runner.act(map[string]string{"threshold": "500%", "args": "-d 30ms --rounds 6"})
		if last.Status != pull.status || !strings.Contains(strings.Join(strings.Fields(last.Stdout), " "), pull.printed) {
			t.Fatalf("%s: %+v", pull.branch, last)
		}
		runner.want(`cat summary; ls "$(sed -n 's/^result=//p' output)"`, 0, pull.summary, "report.html")
	}
}

func TestTheManualsWorkflowPassesActionlint(t *testing.T) {
	lint := exec.Command(testenv.Program(t, "actionlint"))
	a := newAuthor(t)
	workflow := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(manualPage(t, "authors.md"))[1]
	a.want("git init; mkdir -p .github/workflows action", 0)
	a.write(filepath.Join("action", "action.yml"), manualPage(t, "../action.yml"))
	a.write(filepath.Join(".github", "workflows", "gate.yml"), strings.Replace(workflow, "OWNER/routebench@REF", "./action", 1))
	lint.Dir = a.dir
	if outcome := testenv.Execute(t, lint); outcome.Status != 0 {
		t.Error(outcome.Stdout, outcome.Stderr)
	}
}
