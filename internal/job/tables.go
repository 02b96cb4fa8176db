package job

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"routebench/internal/importer"
	"routebench/internal/route"
	"routebench/internal/verify"
	"routebench/internal/workload"
)

// UserRoutes names the files in which users bring their own routes.
type UserRoutes struct {
	Files   []string
	Options importer.Options
}

// Given is true for any of the fields, so that an option without a file is
// refused and not ignored.
func (u UserRoutes) Given() bool {
	return len(u.Files) > 0 || !reflect.ValueOf(u.Options).IsZero()
}

// Tables chooses between built-in suites and the user's own routes.
type Tables struct {
	Suites []string
	User   UserRoutes
}

func (t Tables) given() bool { return t.Suites != nil || t.User.Given() }

// Routes prints the user's routes as they were understood, or a built-in table.
func (a *App) Routes(ctx context.Context, tables Tables) error {
	chosen, err := a.readTables(ctx, tables, 1)
	if err != nil {
		return err
	}
	if chosen.user != nil {
		return chosen.user.Write(a.Stdout)
	}
	first := chosen.builtIn[0]
	for _, c := range chosen.builtIn {
		if c.Table.Hash() != first.Table.Hash() {
			return fmt.Errorf("--suite names several tables, and routes prints one; name a case, such as %s or %s", first.Name, c.Name)
		}
	}
	return (&importer.Routes{Table: first.Table}).Write(a.Stdout)
}

// readRoutes reads the files and prints the notes.
func (a *App) readRoutes(ctx context.Context, user UserRoutes) (*importer.Routes, error) {
	user.Options.Stdin = a.Stdin
	routes, err := interruptibly(ctx, func() (*importer.Routes, error) { return importer.Load(user.Files, user.Options) })
	if err != nil {
		return nil, err
	}
	for _, note := range slices.Concat(routes.Notes, routes.TerminalNotes) {
		a.Note("%s", note)
	}
	return routes, nil
}

// chosenTables holds built-in cases, or else a user's routes.
type chosenTables struct {
	builtIn []workload.Case
	user    *importer.Routes
}

func (a *App) readTables(ctx context.Context, tables Tables, seed uint64) (t chosenTables, err error) {
	switch {
	case tables.Suites != nil && tables.User.Given():
		err = errors.New("give either --suite or --routes, not both")
	case tables.User.Given():
		t.user, err = a.readRoutes(ctx, tables.User)
	case tables.Suites == nil:
		t.builtIn, err = workload.Select([]string{"github"}, seed)
	default:
		t.builtIn, err = workload.Select(tables.Suites, seed)
	}
	return t, err
}

// cases lists the cases of run and check. Those of a user's routes depend on what
// the subjects serve.
func (t chosenTables) cases(ctx context.Context, a *App, checker *verify.Checker) []workload.Case {
	if t.user == nil {
		return t.builtIn
	}
	a.noteVerifying(t.user.Table)
	cases := checker.UserCases(ctx, t.user.Table, t.user.Traffic)
	for i := range cases {
		if cases[i].Name != workload.UserCommon {
			cases[i].Asked = t.user.Asked
		}
	}
	return cases
}

func (a *App) noteVerifying(table route.Table) {
	a.Note("Verifying each subject on your %s", count(len(table), "route"))
}

// served gives the tables that a server takes: each whole, or in the mix of its traffic.
func (t chosenTables) served(seed uint64) ([]workload.Case, error) {
	if t.user != nil {
		c := workload.Whole(workload.UserAll, "every one of your routes", t.user.Table, seed)
		if t.user.Traffic != nil {
			c = workload.Traffic(t.user.Table, *t.user.Traffic, seed)
		}
		c.Origin, c.Asked = t.record(), t.user.Asked
		return []workload.Case{c}, nil
	}
	var whole []workload.Case
	seen := map[string]bool{}
	for _, c := range t.builtIn {
		if c.Sweep && c.Params.Procs == 0 && !seen[c.Params.TableHash] {
			whole, seen[c.Params.TableHash] = append(whole, c), true
		}
	}
	if whole == nil {
		return nil, errors.New("the api scenario serves whole tables; give --suite one such as github, parse or gplus")
	}
	return whole, nil
}
