package cli

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"routebench/internal/analysis/gate"
	"routebench/internal/build"
	"routebench/internal/cache"
	"routebench/internal/machine"
	"routebench/internal/report"
	"routebench/internal/result"
	"routebench/internal/subject"
)

// measureFlags are the flags that run, load and check share.
type measureFlags struct {
	subjects []string
	seed     uint64
	out      string
	json     bool
	verbose  bool
}

func (f *measureFlags) register(a *app, command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVarP(&f.subjects, "subjects", "s", []string{"popular"}, "`LIST` of names, groups and subject folders")
	flags.Uint64Var(&f.seed, "seed", 1, "seed `N` for the requests and the order of turns")
	flags.StringVar(&f.out, "out", "", "write result.json and report.html into `DIR` (default a new folder in routebench-results)")
	flags.BoolVar(&f.json, "json", false, "print the result document in place of the tables")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print every problem, not a few of each kind")
	_ = command.RegisterFlagCompletionFunc("subjects", a.completeSubjects)
}

// measurement is one command's result, from claiming its folder to printing it.
type measurement struct {
	*app
	flags    *measureFlags
	folder   result.Folder
	document *result.Document
	started  time.Time
	presence *cache.Presence
}

// begin claims the output folder, so call it once the input is known to be good.
func (a *app) begin(ctx context.Context, command string, flags *measureFlags) (*measurement, error) {
	started := time.Now()
	folder, err := result.NewFolder(flags.out, started)
	if err != nil {
		return nil, err
	}
	args := slices.Clone(a.args)
	if at := slices.Index(args, command); at >= 0 {
		args = slices.Delete(args, at, at+1)
	}
	m := &measurement{app: a, flags: flags, folder: folder, started: started, document: &result.Document{
		Format: result.Format, ToolVersion: version(), Command: append([]string{command}, args...),
		Partial: true, Started: started.UTC().Truncate(time.Second),
		Settings:    result.Settings{Seed: flags.seed, TieMargin: result.TieMargin},
		Environment: environmentOf(machine.Describe(ctx)),
	}}
	if store, err := cache.Open(); err == nil {
		m.presence = store.Announce()
	}
	return m, folder.Save(m.document)
}

func environmentOf(d machine.Description) result.Environment {
	return result.Environment{CPU: d.CPU, Cores: d.Cores, OS: d.OS, Arch: d.Arch, Go: d.Go, MemoryBytes: d.MemoryBytes, CPUQuota: d.CPUQuota}
}

// build builds the subjects and records what they are.
func (m *measurement) build(ctx context.Context, subjects []*subject.Subject) ([]*build.Built, error) {
	built, err := m.app.build(ctx, subjects)
	for _, b := range slices.Backward(built) {
		m.document.Subjects = slices.Insert(m.document.Subjects, 0, b.Info)
		if b.Can(subject.RunInProcess) && b.Info.Runtime != "" {
			m.document.Environment.Go = b.Info.Runtime
		}
	}
	m.presence.HadCompany() // what ran during the builds harmed no figure
	return built, err
}

// add records a finished case and saves, so that a kill loses only the case in hand.
func (m *measurement) add(c result.Case, rows []result.Row) error {
	company := m.presence.HadCompany()
	for i := range rows {
		if company && len(rows[i].Metrics) > 0 {
			rows[i].Warn(result.Noisy, "another routebench was at work on this machine, and competed for CPUs and caches", "", "run one at a time")
		}
	}
	m.document.Cases = append(m.document.Cases, c)
	m.document.Results = append(m.document.Results, rows...)
	report.Word(m.document)
	return m.folder.Save(m.document)
}

// finish saves and prints the result, whole or not, and gives the command's
// outcome. failure is what ended the command early, if anything did.
func (m *measurement) finish(ctx context.Context, failure error) error {
	m.progress.End()
	m.presence.Leave()
	document := m.document
	document.Partial = failure != nil || ctx.Err() != nil
	document.Seconds = time.Since(m.started).Round(100 * time.Millisecond).Seconds()
	if document.Gate != nil {
		document.Gate.Outcome = gate.Conclude(document)
	}
	report.Word(document)
	documents := []*result.Document{document}
	saving := m.folder.Save(document)
	if saving == nil {
		saving = m.folder.Write(result.PageName, func(w io.Writer) error { return report.HTML(w, documents) })
	}
	var printing error
	if m.flags.json {
		printing = document.Encode(m.stdout)
	} else if len(document.Results)+len(document.Behaviour) > 0 {
		printing = report.Text(m.stdout, documents, m.textOptions(m.flags.verbose))
	}
	if saving == nil {
		m.note("\nSaved %s and %s", filepath.Join(string(m.folder), result.DocumentName), result.PageName)
	}
	for _, err := range []error{ctx.Err(), failure, saving, printing} {
		if err != nil {
			return err
		}
	}
	if err := m.gateOutcome(); err != nil {
		return err
	}
	return outcome(document)
}

// outcome turns a whole result into an exit status.
func outcome(document *result.Document) error {
	answered := func(row result.Row) bool { return row.Status == result.OK }
	if document.Kind() == "check" {
		answered = func(row result.Row) bool { return row.Status != result.Failed && row.Status != result.Unavailable }
	}
	if !slices.ContainsFunc(document.Results, answered) {
		return exitError{exitUnmeasured, errors.New("no subject could be measured")}
	}
	return nil
}
