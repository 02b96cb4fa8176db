package importer

import "regexp"

// railsRequirement is :id=>/\d+/, or id: /\d+/ since Ruby 3.4.
var railsRequirement = regexp.MustCompile(`[{ ]:?(\w+)(?:=>|: )/((?:\\.|[^/\\])+)/(i?)`)

// railsConstraints reads the constraints that Rails prints after a route's action.
func railsConstraints(text string) map[string]string {
	constraints := map[string]string{}
	for _, found := range railsRequirement.FindAllStringSubmatch(text, -1) {
		if constraints[found[1]] = found[2]; found[3] != "" {
			constraints[found[1]] = "(?i)" + found[2]
		}
	}
	return constraints
}
