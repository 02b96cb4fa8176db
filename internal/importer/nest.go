package importer

import (
	"regexp"
	"strings"

	"routebench/internal/importer/pattern"
)

var nestRoute = regexp.MustCompile(`Mapped \{(.*), ([A-Z]+)\} ?(\([Vv]ersion: .*\))? ?route`)

func fitsNest(line string) bool {
	return strings.Contains(line, "Mapped {") && nestRoute.MatchString(line)
}

// readNest reads what NestJS logs as it starts.
func readNest(f *file) error {
	return f.eachLine(func(number int, line string) error {
		found := nestRoute.FindStringSubmatch(line)
		if found == nil {
			return f.skip(number)
		}
		if found[3] != "" {
			f.notes.Change("routes with a version, which Nest leaves out of the path (--base-path adds a prefix such as /v1)", number, found[1])
		}
		return f.add(pattern.Mixed, entry{line: number, methods: found[2:3], path: found[1]})
	})
}
