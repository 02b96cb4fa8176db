package requests

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/loadgen"
	"routebench/internal/suggest"
	"routebench/internal/workload/mix"
)

const maxNesting = 10 // variables that lead to one another

var placeholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

// scope fills in the variables of one request.
type scope struct {
	*reading
	data      *data
	variables map[string][]httpfile.Field
	line      int
	// resolved keeps a variable's random values the same throughout the request.
	resolved map[string]loadgen.Text
	keys     uint64
	// unset, if not nil, takes the error of a variable without a value, which then gives unsetMark.
	unset *error
}

const unsetMark = "\x00"

// unsetError is of a variable without a value.
type unsetError struct{ error }

// fill gives a text whose columns are not yet escaped. Their Key is their place in the data.
func (s *scope) fill(text string, depth int) (loadgen.Text, error) {
	var pieces loadgen.Text
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, MaxValues+1) {
		value, err := s.value(text[at[2]:at[3]], depth)
		if _, isUnset := errors.AsType[unsetError](err); isUnset && s.unset != nil {
			value, *s.unset = loadgen.Fixed(unsetMark), err
		} else if err != nil {
			return nil, err
		}
		if strings.Contains(text[done:at[0]], "{{") {
			break
		}
		pieces, done = append(append(pieces, loadgen.Piece{Literal: text[done:at[0]]}), value...), at[1]
		if len(pieces) > 2*MaxValues {
			return nil, fmt.Errorf("this is over the limit of %d variables in one place; use fewer", MaxValues)
		}
	}
	if strings.Contains(text[done:], "{{") {
		return nil, errors.New("a {{ is not closed; add its }}, or send the text as it is from a file, with a line such as < body.txt")
	}
	pieces = append(pieces, loadgen.Piece{Literal: text[done:]})
	for _, piece := range pieces {
		if err := s.spend(len(piece.Literal) + 1); err != nil {
			return nil, err
		}
	}
	return loadgen.Text{}.Joined(pieces...), nil
}

func (s *scope) value(name string, depth int) (value loadgen.Text, err error) {
	if strings.HasPrefix(name, "$") {
		piece, err := s.dynamic(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" \t(,)", r) }))
		return loadgen.Text{piece}, err
	}
	if column := s.data.column(name); column >= 0 {
		s.data.used = true
		return loadgen.Text{{Kind: loadgen.Column, Key: uint64(column)}}, nil
	}
	definitions := s.variables[name]
	switch known, isKnown := s.resolved[name]; {
	case isKnown:
		return known, nil
	case definitions == nil:
		return nil, s.unknown(name)
	case depth == maxNesting:
		return nil, fmt.Errorf("{{%s}} leads back to itself, or through over %d variables; give it a value", source.Printable(name), maxNesting)
	}
	definition := definitions[0] // where none is above the request
	for _, later := range definitions {
		if later.Line < s.line {
			definition = later
		}
	}
	if value, err = s.fill(definition.Value, depth+1); err != nil {
		return nil, err
	}
	if text := value[0].Literal; !strings.Contains(text, unsetMark) {
		s.resolved[name] = value
		if mix.SoundsSecret(name) {
			s.Secrets = append(s.Secrets, text, escapeTarget(text))
		}
	}
	return value, nil
}

func (s *scope) unknown(name string) error {
	if strings.Contains(name, ".response.") {
		return errors.New("a value from an earlier answer cannot be used under load; get it first, and pass it as {{$processEnv NAME}} or in --data")
	}
	name = source.Printable(name)
	remedy := fmt.Sprintf("add a line such as @%s = {{$processEnv NAME}}, or a column of that name to --data", name)
	if s.data != nil {
		remedy += ", whose first line is " + source.Quote(strings.Join(s.data.titles, ","))
	}
	return unsetError{fmt.Errorf("{{%s}} has no value; %s", name, remedy)}
}

var plainValues = map[string]loadgen.PieceKind{
	"$uuid": loadgen.UUID, "$guid": loadgen.UUID, "$random.uuid": loadgen.UUID,
	"$timestamp": loadgen.Timestamp, "$isoTimestamp": loadgen.ISOTimestamp,
}

func (s *scope) dynamic(words []string) (loadgen.Piece, error) {
	s.keys++
	name, arguments := words[0], words[1:]
	kind, isPlain := plainValues[name]
	variable, isEnv := strings.CutPrefix(name, "$env.")
	switch {
	case isPlain && len(arguments) == 0:
		return loadgen.Piece{Kind: kind, Key: s.keys}, nil
	case isPlain:
		return loadgen.Piece{}, fmt.Errorf("{{%s}} takes nothing after its name here; remove the rest", name)
	case name == "$randomInt" || name == "$random.integer":
		return s.randomInt(arguments)
	case isEnv:
		return s.environment(variable)
	case name == "$processEnv" && len(arguments) == 1:
		return s.environment(arguments[0])
	case name == "$processEnv" || name == "$dotenv":
		return loadgen.Piece{}, errors.New("export the value, and name it as in {{$processEnv TOKEN}}")
	}
	return loadgen.Piece{}, fmt.Errorf("there is no value %s%s", source.Quote(name),
		suggest.Hint(name, []string{"$randomInt", "$uuid", "$timestamp", "$isoTimestamp", "$processEnv"}))
}

// randomInt leaves out its upper end, as the editors do.
func (s *scope) randomInt(bounds []string) (loadgen.Piece, error) {
	if len(bounds) == 0 {
		bounds = []string{"0", "1000"}
		s.notes.Add("uses of $randomInt without bounds, which gives only 0 to 999", s.line, "")
	}
	least, leastErr := strconv.ParseInt(bounds[0], 10, 64)
	end, endErr := strconv.ParseInt(bounds[len(bounds)-1], 10, 64)
	if len(bounds) != 2 || leastErr != nil || endErr != nil || end <= least {
		return loadgen.Piece{}, errors.New("$randomInt takes two whole numbers, the lower first, as in {{$randomInt 1 100000}}")
	}
	return loadgen.Piece{Kind: loadgen.RandomInt, Least: least, Range: uint64(end - least), Key: s.keys}, nil
}

func (s *scope) environment(name string) (loadgen.Piece, error) {
	value, _ := s.LookupEnv(name)
	if value = strings.TrimSpace(value); value == "" { // as CI leaves a secret that is missing
		return loadgen.Piece{}, unsetError{fmt.Errorf("the environment variable %s is not set, or empty; export it", source.Printable(name))}
	}
	s.Secrets = append(s.Secrets, value, escapeTarget(value))
	return loadgen.Piece{Literal: value}, nil
}
