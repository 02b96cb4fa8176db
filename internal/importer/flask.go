package importer

import (
	"regexp"
	"strings"

	"routebench/internal/importer/pattern"
)

var (
	// flaskRow has an endpoint, methods, perhaps a host or a subdomain, and a rule.
	flaskRow    = regexp.MustCompile(`^(\S+)\s+([A-Za-z]+(?:(?:, ?|\|)[A-Za-z]+)*)\s+(?:([^\s/]+)\s+)?(/.*)`)
	flaskHeader = regexp.MustCompile(`^(?i:Endpoint\s+Methods\s+(?:(?:Host|Subdomain|Domain)\s+)?Rule|-+(?:\s+-+){2,3})$`)
	endpoint    = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)
)

func fitsFlask(line string) bool {
	row := flaskRow.FindStringSubmatch(line)
	if row == nil {
		return flaskHeader.MatchString(line)
	}
	_, after := cutField(row[4])
	return after == "" && endpoint.MatchString(row[1]) && !isEverydayMethod(row[1]) && areMethods(splitMethods(row[2]))
}

// readFlask reads "flask routes".
func readFlask(f *file) error {
	return f.eachLine(func(number int, line string) error {
		row := flaskRow.FindStringSubmatch(line)
		switch {
		case flaskHeader.MatchString(line):
			return nil
		case row == nil || !areMethods(splitMethods(row[2])) && row[2] != strings.ToUpper(row[2]):
			return f.skip(number)
		case row[3] != "":
			f.notes.Change(noteHost, number, row[3])
		}
		return f.add(pattern.Flask, entry{line: number, methods: splitMethods(row[2]), path: row[4]})
	})
}
