package convert

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/importer/source"
)

// Output is a .http file.
type Output struct {
	Text        string
	On, Off     int               // requests
	Credentials map[string]string // the values that the user's file has for references to the environment
	lines       []int
}

// SourceLine leads from a line of Text to the place in the user's file that it came from. It gives 0 if there is none.
func (o *Output) SourceLine(line int) int {
	if line < 1 || line > len(o.lines) {
		return 0
	}
	return o.lines[line-1]
}

// Write uses the file up.
func (f *File) Write(choice Choice, limits Limits) (*Output, error) {
	if err := f.choose(choice, limits.Requests); err != nil {
		return nil, err
	}
	tooLarge := fmt.Errorf("as a .http file it is over the limit of %s or %d lines; split it, or choose fewer requests with routebench requests --only", source.Size(int64(limits.Bytes)), limits.Lines)
	variables, size := f.usedVariables(), 0
	for _, r := range f.requests {
		size += r.size()
	}
	for _, v := range variables {
		size += len(v.value)
	}
	if size > limits.Bytes { // before the slow search for credentials
		return nil, tooLarge
	}
	for _, r := range f.requests {
		f.concealRequest(r)
	}
	f.concealVariables(variables)
	repeats := f.credentials.repeats()
	for _, v := range variables {
		v.value = v.value.withWords(repeats.Replace)
	}
	w := writer{repeats: repeats}
	w.variables(variables)
	for _, r := range f.requests {
		for _, text := range r.texts() {
			*text = text.withWords(repeats.Replace)
		}
		w.request(r)
	}
	on := slices.DeleteFunc(slices.Clone(f.requests), func(r *request) bool { return !r.isOn() })
	output := &Output{On: len(on), Off: len(f.requests) - len(on), Credentials: f.credentials.values}
	w.prependPreamble(output.Off > 0, f.exports(on))
	output.Text, output.lines = strings.TrimRight(strings.Join(w.text, "\n"), "\n")+"\n", w.lines
	if len(output.Text) > limits.Bytes || len(output.lines) > limits.Lines {
		return nil, tooLarge
	}
	return output, nil
}

type writer struct {
	text      []string
	lines     []int // in the user's file
	from      int   // the line that is being converted
	repeats   *strings.Replacer
	usesGuard bool
}

func (w *writer) add(lines ...string) {
	for _, line := range lines {
		w.text, w.lines = append(w.text, line), append(w.lines, w.from)
	}
}

func (w *writer) prependPreamble(hasOff bool, exports []string) {
	var top writer
	if hasOff {
		top.add(`# A request with "@weight 0" is not sent. Remove that line to turn it on.`)
	}
	if exports != nil {
		top.add("# Export these to the environment before you send the requests:")
		for _, name := range exports {
			top.add("#   " + name)
		}
	}
	if w.usesGuard {
		top.add("# This empty variable keeps text from being read as the syntax of a .http file.", "@"+guardName+" =")
	}
	if top.text != nil {
		top.add("")
	}
	w.text, w.lines = append(top.text, w.text...), append(top.lines, w.lines...)
}

func (w *writer) variables(all []*variable) {
	group := func(heading string, belongs func(*variable) bool) {
		members := slices.DeleteFunc(slices.Clone(all), func(v *variable) bool { return !belongs(v) })
		if len(members) == 0 {
			return
		}
		w.comment(heading)
		for _, v := range members {
			w.from = v.line
			if w.comment(v.remark); v.value == "" {
				w.add("#   " + v.name)
			} else {
				w.add("@" + v.name + " = " + w.value(v.value))
			}
		}
		w.add("")
	}
	group("", func(v *variable) bool { return v.value != "" && !v.isMadeUp })
	group("These values are made up. Put in your own, and then turn on the requests that use them.", func(v *variable) bool { return v.value != "" && v.isMadeUp })
	group("These variables have no value. Give each a line such as @name = value, or a column in --data.", func(v *variable) bool { return v.value == "" })
}

func (w *writer) request(r *request) {
	w.from = r.line
	w.add(strings.TrimSpace("### " + w.prose(r.title)))
	for _, remark := range r.remarks {
		w.comment(remark)
	}
	for _, reason := range r.offFor {
		w.add("# Off, because " + reason + ".")
	}
	if !r.isOn() {
		w.add("# @weight 0")
	} else if r.weight > 1 {
		w.add(fmt.Sprint("# @weight ", r.weight))
	}
	if r.statuses != nil {
		w.add("# @expect-status " + strings.Join(r.statuses, ","))
	}
	w.add(r.method + " " + w.inline(r.target))
	for _, field := range r.header {
		w.add(strings.TrimSpace(field.name + ": " + w.inline(field.value.trimmed())))
	}
	if r.body != "" {
		w.add("")
		lines := strings.Split(string(r.body), "\n")
		for i, line := range lines {
			w.add(w.bodyLine(Text(line), i == 0 || i == len(lines)-1))
		}
	}
	w.captures(r.captures)
	w.add("")
}

func (w *writer) captures(captures []capture) {
	statement := func(c capture) string {
		return fmt.Sprintf("client.global.set(%q, response.body%s)", c.variable, c.path)
	}
	if len(captures) == 1 {
		w.add("", "> {% "+statement(captures[0])+" %}")
	} else if len(captures) > 1 {
		w.add("", "> {%")
		for _, c := range captures {
			w.add("  " + statement(c) + ";")
		}
		w.add("%}")
	}
}

func (w *writer) comment(text string) {
	if text = w.prose(text); text != "" {
		w.add("# " + text)
	}
}
