package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"routebench/internal/printable"
	"routebench/internal/result"
)

// title names what a document measured.
func title(doc *result.Document) string {
	switch doc.Kind() {
	case "load":
		return cmp.Or(When(testsService(doc), "Load test"), "Servers under load")
	case "history":
		return "Speed over time"
	case "check":
		return "Correctness and behaviour"
	}
	if doc.Advice != nil {
		return "Routers for your API"
	}
	return "Time to route a request"
}

// Subjects describes those that a document mentions, in the order given.
type Subjects []result.Subject

func subjects(doc *result.Document) Subjects {
	ofRows := mapped(doc.Results, func(row result.Row) result.Subject {
		return result.Subject{ID: row.ID, Name: row.Subject, Version: row.Version}
	})
	mentions := groupBy(slices.Concat(doc.Subjects, ofRows), func(s result.Subject) string { return s.ID })
	return mapped(mentions, func(same []result.Subject) result.Subject {
		same[0].Version = cmp.Or(mapped(same, func(s result.Subject) string { return s.Version })...)
		return same[0]
	})
}

// Version is a subject's version in short: a pseudo-version becomes its commit.
func Version(subject result.Subject) string {
	version := strings.TrimSuffix(subject.Version, "+incompatible")
	if revision, err := module.PseudoVersionRev(subject.Version); err == nil {
		version = shortCommit(revision)
	}
	if commit := shortCommit(subject.Commit); !strings.Contains(version, commit) {
		version = strings.TrimSpace(version + " " + commit)
	}
	return version + When(subject.Dirty && !strings.Contains(version, "dirty"), "+dirty")
}

func shortCommit(commit string) string { return fmt.Sprintf("%.7s", commit) }

// versions lists each subject with its version, and a runtime that is not the machine's Go.
func versions(doc *result.Document) (listed []string) {
	for _, subject := range subjects(doc) {
		version := Version(subject)
		isMachinesGo := doc.Environment.Go != "" && strings.Contains(subject.Runtime, doc.Environment.Go)
		repeatsVersion := version != "" && strings.HasSuffix(subject.Runtime, version)
		if strings.Contains(subject.ID+"+", "@"+version+"+") {
			version = ""
		}
		if subject.Runtime != "" && !isMachinesGo && !repeatsVersion {
			version = strings.TrimSpace(version + " (" + subject.Runtime + ")")
		}
		if version != "" {
			listed = append(listed, subject.ID+" "+version)
		}
	}
	return listed
}

// method states in one line how the figures were taken.
func method(doc *result.Document) string {
	s := doc.Settings
	return Dots(
		When(s.Rounds > 0, Plural(s.Rounds, "round")),
		measuredTime(doc),
		When(doc.Seconds > 0, Round(Millis(1000*doc.Seconds))+" in all"),
		When(s.Generator != "", s.Generator+" generator"),
		When(s.GeneratorThreads > 0, Plural(s.GeneratorThreads, "generator thread")),
		When(s.Workers > 0, Plural(s.Workers, "server worker")),
		fmt.Sprint("seed ", s.Seed))
}

// measuredTime is the time behind each row's figures. A load may end early or be lengthened, so its rows are asked, and not its settings.
func measuredTime(doc *result.Document) string {
	times := []float64{doc.Settings.DurationMS}
	if doc.Kind() == "load" {
		times = mapped(doc.Results, func(row result.Row) float64 { return 1000 * loadOf(row).WatchedSeconds })
	}
	if times = where(times, func(ms float64) bool { return ms > 0 }); len(times) == 0 {
		return ""
	}
	ends := mapped([]float64{slices.Min(times), slices.Max(times)}, func(ms float64) string { return Round(Millis(significant(ms, 2))) })
	measured := strings.Join(distinct(ends), " to ") + " measured"
	if testsService(doc) {
		return measured + When(!hasOneSubject(doc), " for each build") + When(len(doc.Cases) > 1, " at each load")
	}
	return measured + " for each subject and case" +
		When(slices.ContainsFunc(doc.Subjects, func(s result.Subject) bool { return s.IsLookup() && s.Language == "javascript" }), ", and twice that with a JIT")
}

// checkedProtocol is what check spoke, where that is other than plain HTTP/1.1.
func checkedProtocol(doc *result.Document) string {
	isOther := func(c result.Case) bool { return c.Params.TLS || c.Params.HTTP2 }
	return When(doc.Kind() == "check" && slices.ContainsFunc(doc.Cases, isOther), sharedSession(doc.Results))
}

func (b *builder) conditions() []Block {
	doc, kind := b.doc, b.doc.Kind()
	isEmpty := len(doc.Results) == 0 && len(doc.Behaviour) == 0
	ranks := (kind == "run" || kind == "load") && !isEmpty && !b.service
	facts := append(knownFacts(
		Fact{"Versions", When(b.service || b.Medium != Page && (ranks || doc.Settings.From != ""), strings.Join(versions(doc), ", "))},
		Fact{"Method", When(b.Medium == Page || kind != "check", method(doc))},
		Fact{"Protocol", checkedProtocol(doc)},
	), places(doc)...)
	if b.Medium == Page {
		return join(Section{Blocks: join(append(facts, settings(doc)...))}, Subjects(where(subjects(doc), func(result.Subject) bool { return !b.service })), Section{Blocks: b.command()})
	}
	return join(Text(present(When(isEmpty, "The result holds no case."))), SmallPrint(present(When(ranks, RankRule(doc)))), facts, b.command())
}

func (b *builder) command() []Block {
	if b.Medium == Terminal {
		return nil
	}
	return b.code("This command repeats the run", []string{Command(b.doc)})
}

// settings are the conditions that only a page has room for.
func settings(doc *result.Document) Facts {
	env, s := doc.Environment, doc.Settings
	facts := Facts{
		{"Memory", When(env.MemoryBytes > 0, Bytes(float64(env.MemoryBytes)))},
		{"Started", When(!doc.Started.IsZero(), doc.Started.UTC().Format("2006-01-02 15:04 UTC"))},
		{"Slice", When(s.SliceMS > 0, Round(Millis(s.SliceMS)))},
		{"GOGC", When(s.GOGC != 0, strconv.Itoa(s.GOGC))},
		{"Timeout", When(s.TimeoutMS > 0, Round(Millis(s.TimeoutMS)))},
		{"Server ran on", cpuNumbers(s.ServerCPUs)},
		{"Generator ran on", cpuNumbers(s.GeneratorCPUs)},
		{"Baseline", s.Baseline},
		{"routebench", doc.ToolVersion},
	}
	for _, name := range slices.Sorted(maps.Keys(env.Limits)) {
		facts = append(facts, Fact{name, env.Limits[name]})
	}
	return knownFacts(facts...)
}

func cpuNumbers(cpus []int) string {
	numbers := List(mapped(cpus, strconv.Itoa))
	return When(len(cpus) > 0, Plural(len(cpus), "CPU")+" (number"+When(len(cpus) > 1, "s")+" "+numbers+")")
}

// Command is a shell line that repeats the run. It fixes the seed, and drops
// --out, since a result is never overwritten.
func Command(doc *result.Document) string {
	words, seeded := []string{"routebench"}, doc.Kind() == "check" && doc.Settings.RandomTables == 0
	for i := 0; i < len(doc.Command); i++ {
		word := doc.Command[i]
		flag, _, hasValue := strings.Cut(word, "=")
		seeded = seeded || flag == "--seed"
		if flag != "--out" {
			words = append(words, printable.ShellWord(word))
		} else if !hasValue {
			i++
		}
	}
	return strings.Join(words, " ") + When(!seeded, fmt.Sprint(" --seed ", doc.Settings.Seed))
}
