package importer

import (
	"regexp"
	"strings"

	"routebench/internal/importer/pattern"
)

const railsFormat = "(.:format)"

var (
	// railsRow has a prefix, verbs, a path and an endpoint. Only the path is always there.
	railsRow     = regexp.MustCompile(`^(?:([a-z_]\w*)\s+)?(?:([A-Za-z|]+)\s+)?(\(*/\S*)(?:\s+(\S+))?`)
	railsHeader  = regexp.MustCompile(`^(?i)Prefix\s+Verb\s+URI Pattern`)
	railsSection = regexp.MustCompile(`^Routes for (\S+):$`)
	railsAction  = regexp.MustCompile(`^[\w/]+#\w+$`)
)

func fitsRails(line string) bool {
	row := railsRow.FindStringSubmatch(line)
	if row == nil {
		return railsHeader.MatchString(line) || isRailsField(line)
	}
	return strings.Contains(row[3], railsFormat) || railsAction.MatchString(row[4]) && !strings.ContainsAny(row[3], "{<")
}

// readRails reads "rails routes". An engine's routes follow in a section of
// their own, relative to where the engine is mounted.
func readRails(f *file) error {
	f.text = unexpandRails(f.text)
	engines := map[string]bool{}
	for _, line := range lines(f.text) {
		if section := railsSection.FindStringSubmatch(line); section != nil {
			engines[section[1]] = true
		}
	}
	mounts, prefixes := map[string][]string{}, []string{""}
	return f.eachLine(func(number int, line string) error {
		if section := railsSection.FindStringSubmatch(line); section != nil {
			if prefixes = mounts[section[1]]; prefixes == nil {
				prefixes = []string{""}
			}
			return nil
		}
		row := railsRow.FindStringSubmatch(line)
		switch {
		case railsHeader.MatchString(line):
			return nil
		case row == nil:
			return f.skip(number)
		case row[2] == "" && engines[row[4]]:
			mounts[row[4]] = append(mounts[row[4]], prefixes[0]+strings.TrimSuffix(row[3], "/"))
			return nil
		}
		path, hasFormat := strings.CutSuffix(row[3], railsFormat)
		if hasFormat {
			f.notes.Change("optional "+railsFormat+" endings, dropped", number, path)
		}
		for _, prefix := range prefixes {
			e := entry{line: number, methods: railsVerbs(row[1], row[2]), path: prefix + path}
			e.constraints, e.takesFormat = railsConstraints(line), hasFormat
			e.mounted = row[2] == "" && !hasFormat && !railsAction.MatchString(row[4])
			if e.mounted {
				f.notes.Change("mounted applications, read as one route for their prefix", number, e.path)
			}
			if prefix != "" && path == "/" {
				e.path = prefix
			}
			if err := f.add(pattern.Rails, e); err != nil {
				return err
			}
		}
		return nil
	})
}

func railsVerbs(prefix, verbs string) []string {
	switch {
	case verbs != "":
		return splitMethods(verbs)
	case isEverydayMethod(prefix): // in lower case, it was taken for a prefix
		return []string{prefix}
	}
	return []string{anyMethod}
}
