// Package httpfile finds the requests in the .http files of JetBrains' and VS
// Code's REST clients. It only says what each line is: it fills in no variable,
// and gives no setting a meaning.
package httpfile

// File is what a .http file holds.
type File struct {
	Variables []Field // from lines such as "@host = localhost"
	Requests  []Request
	Skipped   []Skipped
	Stray     []Field // settings that no request goes with
	Between   []Field // settings below one request and above the ### of the next
	Responses []int   // lines at which a pasted response starts
}

// Request is one request, with its {{variables}} as they were written.
type Request struct {
	Line           int
	Title          string
	Method, Target string
	Special        string  // a client's own method, such as GRAPHQL, for which it sends Method
	Settings       []Field // from comments such as "# @weight 8"
	Header         []Field // one without a name is a variable that holds a whole header
	Body           []Field // its lines, which have no names
	BodyComments   []int   // lines that were taken out of the body
	Scripts        []Script
	// Unseparated says that no ### divides it from the request above, so an editor would not send it.
	Unseparated bool
}

// Script is JavaScript that JetBrains' client runs before a request or on its response.
type Script struct {
	Before bool
	Line   int
	Code   []string // its lines, without {% and %}
	File   string   // that holds it instead
}

// Field is a name and a value on one line.
type Field struct {
	Line        int
	Name, Value string
}

// Skipped is a line that is neither a request nor a part of one.
type Skipped struct {
	Line int
	Kind Kind
}

// Kind is what a skipped line seems to be.
type Kind int

// The kinds of skipped line.
const (
	Unknown Kind = iota
	Hurl
	Httpyac
	Curl
	OpenComment // a /* that is not closed
)

// Values gives the last value of each variable.
func (f File) Values() map[string]string {
	values := map[string]string{}
	for _, variable := range f.Variables {
		values[variable.Name] = variable.Value
	}
	return values
}
