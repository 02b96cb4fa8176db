package accesslog

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Fields holds a log's own names for its fields, keys or columns. Those that are
// empty are found by their usual names.
type Fields struct{ Method, Path, Status string }

// ParseFields reads "method=verb,path=req.where,status=code".
func ParseFields(text string) (Fields, error) {
	var fields Fields
	places := map[string]*string{"method": &fields.Method, "path": &fields.Path, "status": &fields.Status}
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		part, name, _ := strings.Cut(pair, "=")
		place, name := places[strings.TrimSpace(part)], strings.TrimSpace(name)
		if place == nil || name == "" || *place != "" {
			return Fields{}, fmt.Errorf("--traffic-fields cannot take %q; name method, path or status once each, as in method=verb,path=req.where", pair)
		}
		*place = name
	}
	return fields, nil
}

// role is what a field holds.
type role int

const (
	other role = iota
	methodRole
	targetRole // a path, a URL or a whole request line
	statusRole
	messageRole // perhaps a line of another log
	countRole
	queryRole // where the target lacks it
	roles
)

// meaning is what a field's name says about it.
type meaning struct {
	role role
	// weight decides between two fields of one role.
	weight int
	// ofRequest and foreign are said of an object's fields: they describe the
	// request, or something else that has a path too.
	ofRequest, foreign bool
}

const (
	lastResort      = 1
	qualifiedWeight = 30  // for request_uri over uri, which nginx rewrites
	ownWeight       = 100 // for a name that the user gave
	maxKnownNames   = 4096
	maxNameLength   = 64
)

// Names are compared in lower case, without punctuation. The likeliest comes first.
var (
	usualNames = [roles][]string{
		methodRole: {"method", "verb"},
		targetRole: {"originalurl", "originaluri", "envoyoriginalpath", "originalpath", "request", "line", "firstline", "target", "uristem",
			"path", "rawpath", "pathname", "urlpath", "uripath", "uri", "url", "urloriginal", "urlfull", "original", "full", "fullpath", "fullurl"},
		statusRole:  {"statuscode", "status", "code"},
		messageRole: {"log", "message", "msg", "textpayload", "body", "raw", "content"},
		queryRole:   {"uriquery", "querystring", "rawquery", "query", "args"},
		countRole:   {"count", "hits", "requests", "totalrequests", "calls"},
	}
	// routeNames tend to hold a pattern, so any other field with a path is better.
	routeNames = []string{"route", "httproute", "endpoint", "resourcepath"}
	// qualifiers may stand before a usual name, as in ClientRequestURI and cs-method.
	qualifiers     = []string{"http", "request", "req", "client", "cs", "sc", "x", "edge", "downstream", "response", "resp", "res", "elb"}
	requestObjects = []string{"request", "req", "http", "httprequest", "url"}
	foreignObjects = []string{"headers", "header", "file", "source", "caller", "upstream", "body", "query", "params", "cookies",
		"err", "error", "exception", "referer", "referrer", "initiator", "kubernetes", "process"}
)

// names remembers what each name means, as a log repeats a few on every line.
type names struct {
	own   Fields
	known map[string]meaning
}

func (n *names) meaningOf(name string) meaning {
	m, known := n.known[name]
	if !known {
		m = n.interpret(name)
		if len(n.known) < maxKnownNames && len(name) <= maxNameLength {
			n.known[strings.Clone(name)] = m
		}
	}
	return m
}

func (f Fields) byRole() [roles]string {
	return [roles]string{methodRole: f.Method, targetRole: f.Path, statusRole: f.Status}
}

func (n *names) interpret(name string) meaning {
	own := n.own.byRole()
	for r, ownName := range own {
		if ownName != "" && strings.EqualFold(name, ownName) {
			return meaning{role: role(r), weight: ownWeight}
		}
	}
	if len(name) > maxNameLength {
		return meaning{}
	}
	plain := plainName(name)
	m := usualMeaning(plain)
	if m.role == other && strings.Contains(name, ".") { // a nested field, flattened
		parents := strings.Split(name, ".")
		isForeign := func(parent string) bool { return slices.Contains(foreignObjects, plainName(parent)) }
		if !slices.ContainsFunc(parents, isForeign) {
			m = usualMeaning(plainName(parents[len(parents)-1]))
		}
	}
	if own[m.role] != "" {
		m = meaning{}
	}
	m.ofRequest, m.foreign = slices.Contains(requestObjects, plain), slices.Contains(foreignObjects, plain)
	return m
}

func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func usualMeaning(name string) meaning {
	if slices.Contains(routeNames, name) {
		return meaning{role: targetRole, weight: lastResort}
	}
	for r, usual := range usualNames {
		if rank := slices.Index(usual, name); rank >= 0 {
			return meaning{role: role(r), weight: lastResort + len(usual) - rank}
		}
	}
	for _, qualifier := range qualifiers {
		rest, qualified := strings.CutPrefix(name, qualifier)
		if !qualified {
			continue
		}
		if m := usualMeaning(rest); m.role != other && m.role != messageRole {
			m.weight = m.weight%qualifiedWeight + qualifiedWeight
			return m
		}
	}
	return meaning{}
}
