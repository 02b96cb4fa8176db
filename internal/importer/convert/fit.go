package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
)

var (
	methodName = regexp.MustCompile(`^[A-Z][A-Z_-]{1,31}$`)
	headerName = regexp.MustCompile(`^[\w.-]{1,256}$`)
	hasOrigin  = regexp.MustCompile(`^(?:/|` + opens + `|[A-Za-z]+://)`)
	// notReplayed are set for each connection, or would get a 304.
	notReplayed = []string{"content-length", "connection", "if-none-match", "if-modified-since"}
)

// isMethod refuses the words, such as GRAPHQL, for which the editors send something else.
func isMethod(word string) bool {
	return methodName.MatchString(word) && httpfile.Parse(word + " /").Requests[0].Special == ""
}

// fit changes what a .http file cannot hold as it is.
func (r *request) fit() error {
	if r.method = strings.ToUpper(r.method); !isMethod(r.method) {
		return fmt.Errorf("%s is not a method of HTTP; correct it", source.Quote(r.method))
	}
	if r.target = r.target.withWords(escapeURL); !hasOrigin.MatchString(string(r.target)) {
		r.target = "http://" + r.target
	}
	if !r.target.fitsOneLine() {
		r.target = "/"
		r.turnOff("its URL holds a control character; write the URL again")
	}
	r.header = slices.DeleteFunc(r.header, func(f field) bool {
		// The editors take X-Request-Type as an instruction to change the body.
		isWritable := headerName.MatchString(f.name) && f.value.fitsOneLine() && !strings.EqualFold(f.name, "X-Request-Type")
		if !isWritable {
			r.turnOff("it has a header that a .http file cannot hold")
		}
		if strings.HasPrefix(string(f.value), "Basic :"+opens) {
			r.turnOff("a .http file cannot encode a login without a user; give the login in Base64")
		}
		return !isWritable || slices.Contains(notReplayed, strings.ToLower(f.name))
	})
	r.fitBody()
	return nil
}
