package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/suggest"
)

// Choice says what is written.
type Choice struct {
	Only   []string          // words, of which a request must have one in its method, path, title or tags
	Values map[string]string // for variables
	OnlyOn bool              // leaves out the requests that would have the weight 0
}

// Limits are those of the reader of .http files.
type Limits struct{ Requests, Lines, Bytes int }

const needsValues = "it needs your own values for the made-up variables"

// choose leaves the requests that are to be written, and turns off those that cannot be sent as they are.
func (f *File) choose(choice Choice, limit int) error {
	if err := f.setValues(choice.Values); err != nil {
		return err
	}
	if f.requests = slices.DeleteFunc(f.requests, func(r *request) bool { return !r.hasAny(choice.Only) }); len(f.requests) == 0 {
		return fmt.Errorf("no request has %s in its method, path, title or tags; leave out --only to see them all", source.Quote(strings.Join(choice.Only, ",")))
	}
	on := 0
	for _, r := range f.requests {
		if err := r.fit(); err != nil {
			return atLine(r.line, err)
		}
		if slices.ContainsFunc(r.references(), func(name string) bool { return f.named[name] != nil && f.named[name].isMadeUp }) {
			r.turnOff(needsValues)
		}
		if r.isOn() {
			on++
		} else {
			reason, _, _ := strings.Cut(r.offFor[0], ";")
			f.notes.Add("requests that are off because "+reason, r.line, "")
		}
	}
	room := map[bool]int{true: limit, false: limit - on}
	f.requests = slices.DeleteFunc(f.requests, func(r *request) bool {
		isOn := r.isOn()
		if !isOn && choice.OnlyOn {
			return true
		}
		if room[isOn]--; room[isOn] < 0 {
			f.notes.Add(fmt.Sprintf("requests beyond the %d that a .http file holds, left out (routebench requests --only chooses others)", limit), r.line, "")
		}
		return room[isOn] < 0
	})
	return nil
}

func (f *File) setValues(values map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		v := f.named[name]
		if v == nil {
			return fmt.Errorf("--set: there is no variable %s%s", source.Quote(name), suggest.Hint(name, slices.Sorted(maps.Keys(f.named))))
		}
		v.value, v.isMadeUp = literal(values[name]), false
	}
	return nil
}

func (r *request) hasAny(words []string) bool {
	text := strings.ToLower(strings.Join([]string{r.method, r.target.withReferencesAs(""), r.title, r.keywords}, " "))
	return words == nil || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, strings.ToLower(word)) })
}

func (r *request) references() (names []string) {
	for _, text := range r.texts() {
		names = append(names, text.references()...)
	}
	return names
}

// reach gives the names of the references in some requests, and in the variables that those lead to.
func (f *File) reach(requests []*request) map[string]bool {
	var pending []string
	for _, r := range requests {
		pending = append(pending, r.references()...)
	}
	reached := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if v := f.named[pending[0]]; v != nil && !reached[v.name] {
			pending = append(pending, v.value.references()...)
		}
		reached[pending[0]] = true
	}
	return reached
}

// usedVariables leaves out those that a response sets, since an editor would prefer the file's value.
func (f *File) usedVariables() []*variable {
	for _, v := range f.variables {
		if !v.value.fitsOneLine() {
			v.value, v.remark = "", "Its value was not one line of plain text."
		}
	}
	used := f.reach(f.requests)
	for _, r := range f.requests {
		for _, c := range r.captures {
			delete(used, c.variable)
		}
	}
	return slices.DeleteFunc(slices.Clone(f.variables), func(v *variable) bool { return !used[v.name] })
}

// exports are the variables of the environment that some requests need.
func (f *File) exports(requests []*request) (names []string) {
	for reached := range f.reach(requests) {
		if name, ok := strings.CutPrefix(reached, environmentMark); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
