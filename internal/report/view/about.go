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

// PartialNotice is said of a document whose command did not finish.
const PartialNotice = "Partial result: the command did not finish, so cases may be missing."

// Heading names what a document measured.
func Heading(doc *result.Document) string {
	switch doc.Kind() {
	case "load":
		return "Servers under load"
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

// Subjects describes every subject that the document mentions, in the order given.
func Subjects(doc *result.Document) []result.Subject {
	var subjects []result.Subject
	index := map[string]int{}
	add := func(subject result.Subject) {
		at, known := index[subject.ID]
		if !known {
			at, index[subject.ID] = len(subjects), len(subjects)
			subjects = append(subjects, subject)
		}
		subjects[at].Version = cmp.Or(subjects[at].Version, subject.Version)
	}
	for _, subject := range doc.Subjects {
		add(subject)
	}
	for _, row := range doc.Results {
		add(result.Subject{ID: row.ID, Name: row.Subject, Version: row.Version})
	}
	return subjects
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

// Versions lists each subject with its version, and a runtime that is not the machine's Go.
func Versions(doc *result.Document) []string {
	var versions []string
	for _, subject := range Subjects(doc) {
		version := Version(subject)
		isMachinesGo := doc.Environment.Go != "" && strings.Contains(subject.Runtime, doc.Environment.Go)
		repeatsVersion := version != "" && strings.HasSuffix(subject.Runtime, version)
		if subject.Runtime != "" && !isMachinesGo && !repeatsVersion {
			version = strings.TrimSpace(version + " (" + subject.Runtime + ")")
		}
		if version != "" && !strings.HasSuffix(subject.ID, "@"+version) {
			versions = append(versions, subject.ID+" "+version)
		}
	}
	return versions
}

// Method states in one line how the figures were taken.
func Method(doc *result.Document) string { return Dots(MethodFacts(doc)...) }

// MethodFacts are the parts of that line.
func MethodFacts(doc *result.Document) []string {
	s := doc.Settings
	return present(CheckedProtocol(doc),
		When(s.Rounds > 0, Plural(s.Rounds, "round")),
		When(s.DurationMS > 0, Round(Millis(s.DurationMS))+" for each subject and case"),
		When(s.Generator != "", s.Generator+" generator"),
		When(s.GeneratorThreads > 0, Plural(s.GeneratorThreads, "generator thread")),
		When(s.Workers > 0, Plural(s.Workers, "server worker")),
		fmt.Sprint("seed ", s.Seed))
}

// CheckedProtocol is what check spoke, where that is other than plain HTTP/1.1.
func CheckedProtocol(doc *result.Document) string {
	isOther := func(c result.Case) bool { return c.Params.TLS || c.Params.HTTP2 }
	return When(doc.Kind() == "check" && slices.ContainsFunc(doc.Cases, isOther), SharedSession(doc.Results))
}

// Fact is a name and its value.
type Fact struct{ Name, Value string }

// Facts lists the machine and the settings in full.
func Facts(doc *result.Document) []Fact {
	env, s := doc.Environment, doc.Settings
	facts := []Fact{
		{"Machine", Machine(doc)},
		{"Memory", When(env.MemoryBytes > 0, Bytes(float64(env.MemoryBytes)))},
		{"Started", When(!doc.Started.IsZero(), doc.Started.UTC().Format("2006-01-02 15:04 UTC"))},
		{"Took", When(doc.Seconds > 0, Number(doc.Seconds)+" s")},
		{"Method", Method(doc)},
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
	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Value == "" })
}

func cpuNumbers(cpus []int) string {
	numbers := List(strings.Fields(strings.Trim(fmt.Sprint(cpus), "[]")))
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
		switch {
		case flag == "--out" && !hasValue:
			i++
		case flag == "--out":
		default:
			words = append(words, printable.ShellWord(word))
		}
	}
	return strings.Join(words, " ") + When(!seeded, fmt.Sprint(" --seed ", doc.Settings.Seed))
}
