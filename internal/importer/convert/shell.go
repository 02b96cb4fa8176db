package convert

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"routebench/internal/importer/source"
)

// script finds the words of the curl commands in a shell's script. It runs nothing.
type script struct {
	*File
	text     string
	flags    *pflag.FlagSet
	assigned map[string]Text
}

var (
	windowsQuoting = regexp.MustCompile(`(?m)^\s*curl(?:\.exe)? .*(?:\^"| \^$| ` + "`" + `$)`)
	ownName        = regexp.MustCompile(`\$\{?(` + ownPrefix + `\w+)`)
	// idleCommands change nothing that a later request sends.
	idleCommands = []Text{"echo", "printf", "set", "sleep"}
)

// Curl reads curl commands, as a shell such as bash would.
func Curl(text string, notes *source.Notes) (*File, error) {
	if at := windowsQuoting.FindStringIndex(text); at != nil && !strings.ContainsAny(text[at[0]:at[1]], "'") {
		return nil, atLine(1+strings.Count(text[:at[1]], "\n"), errors.New(`this command is quoted for Windows' cmd or PowerShell; choose "Copy as cURL (bash)" in the browser`))
	}
	s := script{File: newFile(notes), text: text, flags: curlFlags(), assigned: map[string]Text{}}
	for _, found := range ownName.FindAllStringSubmatch(text, -1) {
		s.credentials.names[found[1]] = 1
	}
	var err error
	// The parser must be let finish, so an error of ours only stops the reading.
	for statement, syntaxErr := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(text), &err}) {
		if err == nil && syntaxErr != nil {
			err = shellError(syntaxErr)
		} else if err == nil {
			err = s.readList(statement)
		}
	}
	if err != nil {
		return nil, err
	}
	return s.File, s.needRequests("write one as curl http://host/path")
}

// shellError quotes nothing, since any word may be a credential.
func shellError(err error) error {
	if parseError, ok := errors.AsType[syntax.ParseError](err); ok {
		return fmt.Errorf("line %d, column %d: a shell could not read this; close its quotes, and put quotes around a URL or a body", parseError.Pos.Line(), parseError.Pos.Col())
	} else if langError, ok := errors.AsType[syntax.LangError](err); ok {
		return atLine(int(langError.Pos.Line()), errors.New("bash could not read this; write the command as for bash"))
	}
	return err
}

// shallowReader stops the parser, which has no limit of its own, before nested brackets exhaust the stack.
type shallowReader struct {
	io.Reader
	failure *error
}

func (r shallowReader) Read(buffer []byte) (int, error) {
	const deepest = 2000 // calls
	if *r.failure == nil && runtime.Callers(deepest, make([]uintptr, 1)) > 0 {
		*r.failure = errors.New("its commands are nested too deep; write plain curl commands, one after another")
	}
	if *r.failure != nil {
		return 0, io.EOF
	}
	return r.Reader.Read(buffer)
}

// readList reads commands that && joins, and the first of a pipeline. The parser nests both to the left.
func (s *script) readList(statement *syntax.Stmt) error {
	var later []*syntax.Stmt
	for {
		joined, ok := statement.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		if statement = joined.X; joined.Op == syntax.AndStmt {
			later = append(later, joined.Y)
		} else if call, isCall := joined.Y.Cmd.(*syntax.CallExpr); isCall && slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return isCurl(Text(word.Lit())) }) {
			return atLine(int(joined.Y.Pos().Line()), errors.New("this curl depends on the command before it, which is never run; put it on a line of its own, with its body in --data"))
		}
	}
	if err := s.readCommand(statement); err != nil {
		return atLine(int(statement.Pos().Line()), err)
	}
	for _, next := range slices.Backward(later) {
		if err := s.readList(next); err != nil {
			return err
		}
	}
	return nil
}

func isCurl(program Text) bool {
	return strings.TrimSuffix(baseName(string(program)), ".exe") == "curl"
}

var errNotCurl = errors.New(`this is not a curl command, and no command is run; remove it, or end the line above with \ if it goes on here`)

func (s *script) readCommand(statement *syntax.Stmt) error {
	switch command := statement.Cmd.(type) {
	case *syntax.DeclClause:
		return s.assign(command.Args)
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			return s.assign(command.Assigns)
		}
		if slices.Contains(idleCommands, Text(command.Args[0].Lit())) {
			return nil
		}
		var words []Text
		for _, word := range command.Args {
			text, err := s.word(word, unquoted)
			if err != nil {
				return err
			}
			if words != nil || text != "$" { // a pasted prompt
				words = append(words, text)
			}
		}
		if words == nil || !isCurl(words[0]) {
			return errNotCurl
		}
		input, err := s.input(statement.Redirs)
		if err != nil {
			return err
		}
		if statement.Background && strings.Contains(string(words[len(words)-1]), "?") && statement.Semicolon.Offset() == command.End().Offset() {
			return errors.New("a shell ends the command at this &; put quotes around the URL")
		}
		return s.readCurl(int(statement.Pos().Line()), words[1:], input)
	}
	return errNotCurl
}

func (s *script) assign(all []*syntax.Assign) error {
	for _, assign := range all {
		if assign.Name == nil || assign.Naked {
			continue
		}
		if assign.Array != nil || assign.Index != nil || assign.Append {
			return errors.New("only a plain NAME=value is understood; write the value out")
		}
		value, err := s.word(assign.Value, unquoted)
		if err != nil {
			return err
		}
		if namesCredential(assign.Name.Value) && !strings.ContainsAny(string(value), " :") { // with those it is a header, a login or a URL
			value = s.conceal(assign.Name.Value, value)
		}
		s.assigned[assign.Name.Value] = value
	}
	return nil
}
