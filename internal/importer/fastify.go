package importer

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"routebench/internal/importer/pattern"
)

var (
	// fastifyLine has an indent, perhaps a branch, a label, and perhaps methods with constraints on the host or version.
	fastifyLine = regexp.MustCompile(`^([│ ]*)([├└]── )?(.*?)(?: \(([A-Z-]+(?:(?:, |\|)[A-Z-]+)*)\)( \{.*\})?)?$`)
	// fastifyParam is :id or :id(^\d+). Within a label, a colon after a letter or digit is literal.
	fastifyParam = regexp.MustCompile(`(^|[^\w:]):(\w+)(?:\(\^?((?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*?)\$?\))?`)
	// otherNames are those that other routes give the same parameter.
	otherNames = regexp.MustCompile(`\|:[^/]*`)
)

func fitsFastify(line string) bool {
	if !strings.Contains(line, "── ") {
		return false
	}
	found := fastifyLine.FindStringSubmatch(line)
	return found != nil && found[2] != "" && areMethods(splitMethods(found[4]))
}

type fastifyNode struct {
	indent int
	path   string
}

// readFastify reads printRoutes(), a tree in which a path is the sum of the labels above it.
func readFastify(f *file) error {
	if err := f.checkLines(); err != nil {
		return err
	}
	// With commonPrefix: false, a parameter shares its label with the text before it.
	flattened := strings.Contains(f.text, "/:") || !strings.Contains(f.text, "(empty root node)") && strings.Contains("\n"+f.text, "\n├── ")
	var above []fastifyNode
	number := 0
	for line := range strings.Lines(f.text) {
		number++
		found := fastifyLine.FindStringSubmatch(strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), " \t\n"))
		indent, branch, label, methods := utf8.RuneCountInString(found[1]), found[2], found[3], found[4]
		switch {
		case branch != "" && label == "*" && flattened && indent > 0:
			return fmt.Errorf("line %d: with commonPrefix: false, Fastify leaves out the path before a wildcard; call printRoutes() without options", number)
		case branch != "":
			above = descend(above, indent, label)
		case label == "" || strings.HasPrefix(label, "•"): // a hook
			continue
		case methods == "" || above == nil:
			_ = f.skip(number)
			continue
		}
		if found[5] != "" {
			f.notes.Change("constraints on the host or the version, dropped", number, "")
		}
		if methods == "" {
			continue
		}
		if err := f.add(pattern.Chi, entry{line: number, methods: splitMethods(methods), path: above[len(above)-1].path}); err != nil {
			return err
		}
	}
	return nil
}

// descend gives the nodes from the root to a new one.
func descend(above []fastifyNode, indent int, label string) []fastifyNode {
	for len(above) > 0 && above[len(above)-1].indent >= indent {
		above = above[:len(above)-1]
	}
	path := ""
	if len(above) > 0 {
		path = above[len(above)-1].path
	}
	if label != "(empty root node)" && len(path) <= pattern.MaxLength {
		path += fastifyParam.ReplaceAllStringFunc(otherNames.ReplaceAllString(label, ""), func(text string) string {
			param := fastifyParam.FindStringSubmatch(text)
			return param[1] + "{" + strings.TrimSuffix(param[2]+":"+param[3], ":") + "}"
		})
	}
	return append(above, fastifyNode{indent, path})
}
