package importer

import (
	"regexp"
	"strings"
)

var (
	railsField  = regexp.MustCompile(`(?:^|-)(Prefix|Verb|URI(?: Pattern)?|Controller#Action|Source Location) *\| *(.*)`)
	railsEngine = regexp.MustCompile(`^\[ (Routes for \S+) \]$`)
)

func isRailsField(line string) bool {
	return strings.HasPrefix(line, "--[ Route ") || strings.Contains(line, "|") && railsField.MatchString(line)
}

// unexpandRails turns "rails routes --expanded" into the usual rows, each on the line of its URI.
func unexpandRails(text string) string {
	if !strings.Contains(text, "--[ Route ") {
		return text
	}
	rows := strings.Split(text, "\n")
	verb, uriRow := "", 0
	for i, row := range rows {
		row = plainSpaces(row)
		if !isRailsField(row) {
			rows[i] = railsEngine.ReplaceAllString(row, "$1:")
			continue
		}
		rows[i] = ""
		switch field := railsField.FindStringSubmatch(row); {
		case field == nil:
			verb = ""
		case field[1] == "Verb":
			verb = field[2]
		case strings.HasPrefix(field[1], "URI"):
			rows[i], uriRow = verb+" "+field[2], i
		case field[1] == "Controller#Action":
			rows[uriRow] += " " + field[2]
		}
	}
	return strings.Join(rows, "\n")
}
