package requests

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/suggest"
	"routebench/internal/traffic"
)

const (
	maxNesting = 10  // variables that lead to one another
	pieceSize  = 256 // bytes of memory, beside its text
)

var placeholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

// scope fills in the variables of one request.
type scope struct {
	*httpReading
	*entry
	// usesSecret says that the request holds a value from the process's environment or from a private file.
	usesSecret bool
	// resolved keeps a variable's random values the same throughout the request.
	resolved map[string]traffic.Text
	keys     uint64 // the Key of the last random value
	// unset, if not nil, takes the error of a variable without a value, which then gives unsetMark.
	unset *error
}

var keySeed = maphash.MakeSeed()

const unsetMark = "\x00"

// unsetError is of a variable without a value.
type unsetError struct{ error }

// fill gives a text whose columns are not yet escaped. Their Key is their place in the data.
func (s *scope) fill(text string, depth int) (traffic.Text, error) {
	var pieces traffic.Text
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, MaxValues+1) {
		value, err := s.value(text[at[2]:at[3]], depth)
		if _, isUnset := errors.AsType[unsetError](err); isUnset && s.unset != nil {
			value, *s.unset = traffic.Fixed(unsetMark), err
		} else if err != nil {
			return nil, err
		}
		if err := s.spendOn(value); err != nil {
			return nil, err
		}
		if strings.Contains(text[done:at[0]], "{{") {
			break
		}
		pieces, done = append(append(pieces, traffic.Piece{Literal: text[done:at[0]]}), value...), at[1]
		if len(pieces) > 2*MaxValues {
			return nil, fmt.Errorf("this is over the limit of %d variables in one place; use fewer", MaxValues)
		}
	}
	if strings.Contains(text[done:], "{{") {
		return nil, errors.New("a {{ is not closed; add its }}, or send the text as it is from a file, with a line such as < body.txt")
	}
	pieces = append(pieces, traffic.Piece{Literal: text[done:]})
	return traffic.Text{}.Joined(pieces...), s.spend(len(text))
}

func (s *scope) spendOn(value traffic.Text) error {
	size := 0
	for _, piece := range value {
		size += len(piece.Literal) + pieceSize
	}
	return s.spend(size)
}

// value looks among the dynamic values, the responses, the columns, what scripts set, the file's variables and the environment's, in that order.
func (s *scope) value(name string, depth int) (traffic.Text, error) {
	if plain, isEscaped := strings.CutPrefix(name, "%"); isEscaped && !strings.HasPrefix(plain, "%") {
		value, err := s.value(plain, depth)
		return withLiterals(value, traffic.EscapeValue), err
	}
	if strings.HasPrefix(name, "$") {
		return s.dynamic(name, depth)
	}
	if strings.Contains(name, ".response.") {
		return s.fromResponse(name)
	}
	if column := s.data.column(name); column >= 0 {
		s.data.used = true
		return traffic.Text{{Kind: traffic.Column, Key: uint64(column), OfUser: s.Setup || s.usersHaveRows}}, nil
	}
	captured, outOfReach := s.fromScript(name)
	if captured != nil || s.followsSetter(name) { // any other value would be a stale one
		return captured, outOfReach
	}
	if known, isKnown := s.resolved[name]; isKnown {
		return known, nil
	}
	found, err := s.definition(name)
	if err != nil {
		return nil, cmp.Or(outOfReach, err)
	}
	value, err := s.resolve(name, found, depth)
	if err == nil && !strings.Contains(value[0].Literal, unsetMark) {
		s.resolved[name] = value
	}
	return value, err
}

// definition is the value of a variable as it was written.
type definition struct {
	text      string
	isPrivate bool
}

func (s *scope) definition(name string) (definition, error) {
	if all := s.variables[name]; all != nil {
		below, _ := slices.BinarySearchFunc(all, s.Line, func(variable httpfile.Field, line int) int { return variable.Line - line })
		return definition{text: all[max(below-1, 0)].Value}, nil // the last above the request, or else the first
	}
	return s.fromEnvironment(name, s.environments.chosen, sharedEnvironment)
}

func (s *scope) fromEnvironment(name string, environments ...string) (definition, error) {
	found, file, err := s.environments.lookUp(name, environments)
	if err != nil {
		return found, err
	}
	if file == "" {
		return found, s.unknown(name)
	}
	s.notes.Say("some values come from %s", file)
	return found, nil
}

func (s *scope) resolve(name string, found definition, depth int) (traffic.Text, error) {
	if depth == maxNesting {
		return nil, fmt.Errorf("{{%s}} leads back to itself, or through over %d variables; give it a value", source.Printable(name), maxNesting)
	}
	// Its random values are the same in every step of a flow, and one that a setup uses stays with the user.
	keys := s.keys
	s.keys = maphash.String(keySeed, name)
	value, err := s.fill(found.text, depth+1)
	s.keys, s.userVariables[name] = keys, s.userVariables[name] || s.Setup
	for i := range value {
		isRandom := value[i].Kind == traffic.UUID || value[i].Kind == traffic.RandomInt
		value[i].OfUser = value[i].OfUser || isRandom && s.userVariables[name]
	}
	if err == nil && (found.isPrivate || traffic.SoundsSecret(name)) && !strings.Contains(value[0].Literal, unsetMark) {
		s.keepSecret(value[0].Literal)
	}
	return value, err
}

// keepSecret lists a value in each form in which a preview could show it.
func (s *scope) keepSecret(value string) {
	if s.usesSecret = true; !s.kept[value] {
		s.kept[value] = true
		s.Secrets = append(s.Secrets, slices.Compact([]string{value, traffic.EscapeWritten(value), traffic.EscapeValue(value), traffic.InJSONString.Escape(value)})...)
		if path := traffic.PathOf(value); strings.Contains(value, "://") { // whose host is cut off
			s.Secrets = append(s.Secrets, path[1:])
		}
	}
}

func withLiterals(text traffic.Text, change func(string) string) traffic.Text {
	text = slices.Clone(text)
	for i := range text {
		if !strings.Contains(text[i].Literal, unsetMark) {
			text[i].Literal = change(text[i].Literal)
		}
	}
	return text
}

func (s *scope) unknown(name string) error {
	if strings.Contains(name, ".request.") {
		return errors.New("a value cannot come from an earlier request; put it in a variable, as in @id = {{$uuid}}, which has one value throughout a flow")
	}
	name = source.Printable(name)
	if names := s.environments.names(); s.environments.chosen == "" && names != nil {
		return unsetError{fmt.Errorf("{{%s}} has no value; choose an environment with --env: %s", name, source.Printable(strings.Join(names, ", ")))}
	}
	remedy := fmt.Sprintf("add a line such as @%s = {{$processEnv NAME}}, a value to %s, or a column of that name to --data", name, publicEnvironments)
	if s.data != nil {
		remedy += ", whose first line is " + source.Quote(strings.Join(s.data.titles, ","))
	}
	return unsetError{fmt.Errorf("{{%s}} has no value; %s", name, remedy)}
}

func (s *scope) dynamic(written string, depth int) (traffic.Text, error) {
	s.keys++
	end := strings.IndexAny(written+" ", " \t(")
	name, rest := written[:end], strings.TrimSpace(written[end:])
	switch name {
	case "$uuid", "$guid", "$random.uuid":
		if strings.Trim(rest, "()") != "" {
			return nil, fmt.Errorf("{{%s}} takes nothing after its name; remove the rest", name)
		}
		return traffic.Text{{Kind: traffic.UUID, Key: s.keys}}, nil
	case "$randomInt", "$random.integer":
		piece, err := s.randomInt(strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" \t(,)", r) }))
		return traffic.Text{piece}, err
	case "$timestamp", "$isoTimestamp", "$datetime", "$localDatetime":
		return timeValue(name, rest, time.Now())
	case "$processEnv", "$dotenv":
		return s.exported(name, rest)
	case sharedEnvironment:
		found, err := s.fromEnvironment(rest, sharedEnvironment)
		if err != nil {
			return nil, err
		}
		return s.resolve(rest, found, depth)
	}
	if variable, isExported := strings.CutPrefix(name, "$env."); isExported {
		return s.exported("$processEnv", variable)
	}
	return nil, fmt.Errorf("there is no value %s%s", source.Quote(name),
		suggest.Hint(name, []string{"$randomInt", "$uuid", "$timestamp", "$isoTimestamp", "$datetime", "$localDatetime", "$processEnv", "$dotenv"}))
}

// randomInt leaves out its upper end, as the editors do.
func (s *scope) randomInt(bounds []string) (traffic.Piece, error) {
	if len(bounds) == 0 {
		bounds = []string{"0", "1000"}
		s.notes.Add("uses of $randomInt without bounds, which gives only 0 to 999", s.Line, "")
	}
	least, leastErr := strconv.ParseInt(bounds[0], 10, 64)
	end, endErr := strconv.ParseInt(bounds[len(bounds)-1], 10, 64)
	if len(bounds) != 2 || leastErr != nil || endErr != nil || end <= least {
		return traffic.Piece{}, errors.New("$randomInt takes two whole numbers, the lower first, as in {{$randomInt 1 100000}}")
	}
	return traffic.Piece{Kind: traffic.RandomInt, Least: least, Range: uint64(end - least), Key: s.keys}, nil
}

// exported reads a variable of the process or of .env. After a %, the name is that of a variable that holds the name.
func (s *scope) exported(from, name string) (traffic.Text, error) {
	if name == "" || strings.ContainsAny(name, " \t") {
		return nil, fmt.Errorf("%s takes one name, as in {{%[1]s TOKEN}}", from)
	}
	key := name
	if indirect, isIndirect := strings.CutPrefix(name, "%"); isIndirect {
		found, err := s.definition(indirect)
		if err != nil {
			return nil, err
		}
		key = found.text
	}
	value, _ := s.LookupEnv(key)
	missing := "the environment variable %s is not set, or empty; export it"
	if from == "$dotenv" {
		values, err := s.dotenv()
		if err != nil {
			return nil, err
		}
		value, missing = values[key], "no file .env gives %s a value; add it to one beside this file"
	}
	if value = strings.TrimSpace(value); value == "" { // as CI leaves a secret that is missing
		return nil, unsetError{fmt.Errorf(missing, source.Printable(name))}
	}
	s.keepSecret(value)
	return traffic.Fixed(value), nil
}
