package convert

import (
	"fmt"
	"regexp"
	"strings"

	"routebench/internal/importer/tree"
)

// Scripts are never run. These patterns find the plain ones that copy a value from a response's JSON.
const (
	identifier   = `[A-Za-z_$][\w$]*`
	parsesBody   = `pm\.response\.json\(\)|JSON\.parse\((?:responseBody|pm\.response\.text\(\))\)`
	quotedString = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`"
)

var (
	stringOrComment = regexp.MustCompile(quotedString + `|//.*|/\*[\s\S]*?\*/`)
	setter          = regexp.MustCompile(`\b(?:(?:environment|globals|collectionVariables|variables)\s*\.set|set(?:Environment|Global)Variable)\s*\(\s*(?:["'` + "`" + `]([^"'$` + "`" + `\n]+)["'` + "`" + `]\s*,)?`)
	copiedValue     = regexp.MustCompile(`^\s*(` + parsesBody + `|` + identifier + `)((?:\.[A-Za-z_]\w*|\[\d+\]|\[["'][A-Za-z_]\w*["']\])*)\s*\)`)
	assignment      = regexp.MustCompile(`(?m)(` + identifier + `)((?:\.[\w$]+|\[[^\]\n]{1,64}\])*)\s*[-+*/|&?]*=([^=>][^;\n]*)`)
	bodyOrMember    = regexp.MustCompile(`^(?:` + parsesBody + `)((?:\.[A-Za-z_]\w*|\[\d+\])*)$`)
	branches        = regexp.MustCompile(`\b(?:if|for|while|switch|forEach|catch|sendRequest)\b`)
	changesRequests = regexp.MustCompile(`\b(?:pm\.request\.[\w.]*(?:add|upsert|remove|update)|setNextRequest|sendRequest)`)
	dottedPath      = strings.NewReplacer(`["`, ".", `['`, ".", `"]`, "", `']`, "")
)

// scriptCost is how much more a byte of a script counts against maxRead, since its patterns are slow.
const scriptCost = 4

// readScripts reads those of a request, or of a folder if r is nil.
func (f *folder) readScripts(item tree.Node, r *request) {
	for _, event := range enabled(item.Get("event")) {
		exec := event.Get("script").Get("exec")
		lines := []string{exec.Text()}
		for _, line := range exec.Items() {
			lines = append(lines, line.Text())
		}
		written := strings.Join(lines, "\n")
		if f.spend(scriptCost*len(written)) != nil { // which the next request reports
			return
		}
		script := stringOrComment.ReplaceAllStringFunc(written, func(found string) string {
			if found[0] == '/' {
				return " "
			}
			return found
		})
		code := stringOrComment.ReplaceAllString(script, `""`)
		isPlain := r != nil && event.Get("listen").Text() == "test" && !branches.MatchString(code)
		if f.readSetters(script, r, isPlain, exec.Line()) {
			f.notes.Add("scripts that set a value in a way that is not converted, so that you must give it", exec.Line(), "")
		}
		if strings.Contains(code, "skipRequest") {
			f.offFor = "a script decides whether it is sent"
		}
		if changesRequests.MatchString(code) {
			f.notes.Add("scripts that change or send requests, which are not run", exec.Line(), "")
		}
	}
}

// readSetters reports whether the script sets a value that no capture stands for.
func (f *folder) readSetters(script string, r *request, isPlain bool, line int) (isLost bool) {
	aliases := bodyAliases(script)
	for _, at := range setter.FindAllStringSubmatchIndex(script, -1) {
		if at[2] < 0 {
			isLost = true
			continue
		}
		v := f.variable(script[at[2]:at[3]])
		v.value = "" // which is left over from some earlier run
		if path, ok := copiedPath(script[at[1]:], aliases); ok && isPlain {
			r.captures = append(r.captures, capture{v.name, path})
		} else {
			isLost, v.remark = true, fmt.Sprintf("The script at line %d of the collection sets this, and is not run.", line)
		}
	}
	return isLost
}

// bodyAliases gives the path for which each name stands that is assigned only once, and from the response.
func bodyAliases(script string) map[string]string {
	aliases, seen := map[string]string{}, map[string]bool{}
	for _, found := range assignment.FindAllStringSubmatch(script, -1) {
		name := found[1]
		if member := bodyOrMember.FindStringSubmatch(strings.TrimSpace(found[3])); member != nil && found[2] == "" && !seen[name] {
			aliases[name] = member[1]
		} else {
			delete(aliases, name)
		}
		seen[name] = true
	}
	return aliases
}

func copiedPath(argument string, aliases map[string]string) (path string, ok bool) {
	found := copiedValue.FindStringSubmatch(argument)
	if found == nil {
		return "", false
	}
	start, isAlias := aliases[found[1]]
	path = start + dottedPath.Replace(found[2])
	return path, (isAlias || bodyOrMember.MatchString(found[1])) && path != "" && len(path) <= longestProse && !strings.HasSuffix(path, ".length")
}
