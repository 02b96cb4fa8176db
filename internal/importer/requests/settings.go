package requests

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"routebench/internal/analysis/require"
	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/suggest"
	"routebench/internal/traffic"
)

var (
	singleSettings = []string{"weight", "expect-status", "setup", "refresh", "flow", "think", "events"}
	settingNames   = append([]string{"disabled", "expect-json", "expect-contains", "require"}, singleSettings...)
	// These would change what is sent, or when, so they cannot pass as comments.
	httpyacSettings = []string{"import", "ref", "forceref", "loop", "sleep", "ratelimit"}
)

// applyChecks takes the settings that say what a response must be.
func (s *scope) applyChecks(request *traffic.Request) error {
	request.Want.Contains, request.Want.Fields = slices.Clip(request.Want.Contains), slices.Clip(request.Want.Fields)
	for _, setting := range s.Settings {
		if err := s.applyCheck(request, strings.ToLower(setting.Name), setting.Value); err != nil {
			return atLine(setting.Line, err)
		}
	}
	return nil
}

func isDisabled(setting httpfile.Field) bool { return strings.EqualFold(setting.Name, "disabled") }

func (s *scope) applyCheck(request *traffic.Request, name, value string) (err error) {
	want := &request.Want
	switch name {
	case "events":
		if want.Events, err = strconv.Atoi(value); err != nil || want.Events < 1 {
			return errors.New("@events takes the number of events after which a stream is ended, such as 20")
		}
	case "require":
		if _, err := require.Parse(value); err != nil {
			return fmt.Errorf("@require: %s", source.Printable(err.Error()))
		}
		request.Require = strings.TrimPrefix(request.Require+","+value, ",")
	case "expect-status":
		if want.Statuses, err = traffic.ParseStatuses(value); err != nil {
			return fmt.Errorf("@expect-status: %w", err)
		}
	case "expect-contains":
		if value == "" {
			return errors.New("@expect-contains takes the text that the body must contain")
		}
		text, err := s.expected(value, always(traffic.AsItIs))
		want.Contains = append(want.Contains, text)
		return err
	case "expect-json":
		field, err := ParseField(value)
		if err == nil && field.Value != nil {
			field.Value, err = s.expected(field.Value[0].Literal, jsonSyntax)
		}
		want.Fields = append(want.Fields, field)
		return err
	default:
		return refuseSetting(name)
	}
	return nil
}

func (s *scope) expected(written string, after syntax) (traffic.Text, error) {
	text, err := s.fill(written, 0)
	if err != nil {
		return nil, err
	}
	return text, s.escapeValues(text, after)
}

// refuseSetting lets the editors' own settings pass, but no misspelling of ours.
func refuseSetting(name string) error {
	if name == "name" || slices.Contains(settingNames, name) {
		return nil
	}
	if slices.Contains(httpyacSettings, name) {
		return fmt.Errorf("@%s is httpyac's, and is not supported; remove the line", name)
	}
	isNear := func(known string) bool {
		return levenshtein.ComputeDistance(name[:min(len(name), 64)], known) <= len(known)/6+1
	}
	if strings.HasPrefix(name, "expect") || slices.ContainsFunc(settingNames, isNear) {
		return fmt.Errorf("there is no setting %s%s", source.Quote("@"+name), suggest.Hint(name, settingNames))
	}
	return nil
}

// ParseField reads a JSON pointer, and the value that may follow it after a space or =.
func ParseField(text string) (traffic.Field, error) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "/") {
		return traffic.Field{}, errors.New(`a check of JSON takes a pointer that starts with /, and perhaps a value, as in /items/0/state "paid"`)
	}
	end := strings.IndexAny(text, " \t=")
	if end < 0 {
		return traffic.Field{Pointer: text}, nil
	}
	return traffic.Field{Pointer: text[:end], Value: traffic.Fixed(strings.TrimLeft(text[end:], " \t="))}, nil
}
