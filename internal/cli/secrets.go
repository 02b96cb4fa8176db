package cli

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// shortHeader is -H, which may share its dash with -v.
var shortHeader = regexp.MustCompile(`^-v*H`)

// hideSecrets takes credentials out of the command that a result records.
func hideSecrets(args []string) []string {
	args = slices.Clone(args)
	const hidden = "…"
	header := func(text string) string { name, _, _ := strings.Cut(text, ":"); return name + ": " + hidden }
	whole := func(string) string { return hidden }
	hiders := map[string]func(string) string{
		"-H": header, "--header": header,
		"--body": whole, "--expect-body": whole,
		"--url": func(text string) string {
			parsed, _ := url.Parse(text)
			if parsed == nil || parsed.User == nil && parsed.RawQuery == "" {
				return text
			}
			return parsed.Scheme + "://" + parsed.Host + parsed.EscapedPath() + "?" + hidden
		},
	}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch hide := hiders[shortHeader.ReplaceAllString(name, "-H")]; {
		case hide != nil && joined:
			args[i] = name + "=" + hide(value)
		case hide != nil && i+1 < len(args):
			i++
			args[i] = hide(args[i])
		case shortHeader.MatchString(args[i]):
			args[i] = header(args[i])
		}
	}
	return args
}
