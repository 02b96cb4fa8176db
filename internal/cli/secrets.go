package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/importer/requests"
	"routebench/internal/load/host"
	"routebench/internal/private"
)

// onlyURLs lets load take URLs without their flag, as other load tools do.
func onlyURLs(command *cobra.Command, args []string) error {
	for i, arg := range args {
		switch {
		case isURL(arg):
		case looksLikeAddress.MatchString(arg):
			address := looksLikeAddress.FindString(arg)
			return fmt.Errorf("%s has no scheme; write --url http://%s", address, address)
		case strings.Contains(arg, "://"):
			return cmp.Or(host.RefuseScheme(arg), errors.New("a URL must start with http:// or https://"))
		default:
			return noArguments(command, args[i:])
		}
	}
	return nil
}

var looksLikeAddress = regexp.MustCompile(`^(?:localhost|[\w.-]+:\d+|\d+(?:\.\d+){3})(?:/|$)`)

func isURL(arg string) bool {
	_, url := host.SplitName(strings.ToLower(arg))
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

const hidden = private.Hidden

// shortHeader is -H, which may share its dash with -v.
var shortHeader = regexp.MustCompile(`^-v*H`)

// hideSecrets takes credentials out of the command that a result records.
func hideSecrets(args []string) []string {
	args = slices.Clone(args)
	header := func(text string) string { name, _, _ := strings.Cut(text, ":"); return name + ": " + hidden }
	whole := func(string) string { return hidden }
	hiders := map[string]func(string) string{
		"-H": header, "--header": header,
		"--body": whole, "--expect-body": whole, "--expect-contains": whole,
		"--expect-json": func(text string) string {
			if field, err := requests.ParseField(text); err == nil && field.Value != nil {
				return field.Pointer + " " + hidden
			}
			return text
		},
		"--url": hideInURL, "--baseline": hideInURL,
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
		case isURL(args[i]):
			args[i] = hideInURL(args[i])
		}
	}
	return args
}

// hideInURL keeps a URL as far as its port.
func hideInURL(text string) string {
	_, address := host.SplitName(text)
	parsed, err := url.Parse(address)
	switch {
	case !isURL(text): // a subject, as the baseline
		return text
	case err != nil:
		return hidden
	case strings.EqualFold(strings.TrimSuffix(address, "/"), parsed.Scheme+"://"+parsed.Host):
		return text
	}
	return strings.TrimSuffix(text, address) + parsed.Scheme + "://" + parsed.Host + "/" + hidden
}
