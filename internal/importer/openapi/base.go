package openapi

import (
	"net/url"
	"regexp"
	"strings"

	"routebench/internal/importer/tree"
)

var (
	variable = regexp.MustCompile(`\{[^{}]*\}`)
	// origin is a scheme and a host, or a host whose scheme was forgotten.
	origin = regexp.MustCompile(`^(?:[^/]*//[^/]*|localhost[^/]*|[^/]+\.[a-z]{2,}(?::\d+)?(?:/|$)|[^/]+:\d+)`)
)

// base gives the base path that a document, a path or an operation sets, or else inherited.
func (r *reader) base(owner tree.Node, inherited string) string {
	if r.bases == nil {
		return ""
	}
	setting := owner.Get("servers")
	if !setting.IsList() || len(setting.Items()) == 0 {
		setting = owner.Get("basePath")
	}
	if !setting.Exists() {
		return inherited
	}
	base, known := r.bases[setting]
	if !known {
		base = r.readBase(setting)
		r.bases[setting] = base
	}
	return base
}

// noteHostTemplate points out a path in Azure's x-ms-parameterized-host, which
// a gateway may or may not strip.
func (r *reader) noteHostTemplate(root tree.Node) {
	template := root.Get("x-ms-parameterized-host").Get("hostTemplate")
	_, path, _ := strings.Cut(strings.Replace(template.Text(), "://", "", 1), "/")
	if r.bases != nil && path != "" {
		r.notes.Add("paths in x-ms-parameterized-host, not used ("+r.baseSetter+" sets one)", template.Line(), "/"+path)
	}
}

func (r *reader) readBase(setting tree.Node) string {
	written, servers := setting.Text(), setting.Items()
	if len(servers) > 0 {
		written = serverPath(servers[0])
		for _, other := range servers[1:] {
			if path := serverPath(other); strings.Trim(path, "/") != strings.Trim(written, "/") {
				r.notes.Add("later servers with another base path, not used ("+r.baseSetter+" picks one)", other.Line(), "/"+strings.TrimPrefix(path, "/"))
			}
		}
	}
	var base strings.Builder
	for segment := range strings.SplitSeq(written, "/") {
		switch {
		case strings.ContainsAny(segment, "{}"):
			r.notes.Change("unresolved parts of a base path, dropped ("+r.baseSetter+" sets it)", setting.Line(), segment)
		case strings.Trim(segment, ".") != "":
			base.WriteString("/" + segment)
		}
	}
	return base.String()
}

// Origin gives the scheme and the host of the document's first server, or "" if it does not say them in full.
func Origin(root tree.Node) string {
	address := "https://" + root.Get("host").Text()
	if schemes := root.Get("schemes").Items(); len(schemes) > 0 {
		address = schemes[0].Text() + "://" + root.Get("host").Text()
	}
	if servers := root.Get("servers").Items(); len(servers) > 0 {
		address = serverURL(servers[0])
	}
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https") {
		return parsed.Scheme + "://" + parsed.Host
	}
	return ""
}

func serverPath(server tree.Node) string {
	path := origin.ReplaceAllString(serverURL(server), "")
	return path[:strings.IndexAny(path+"?", "?#")]
}

// serverURL fills in the defaults of a server's variables.
func serverURL(server tree.Node) string {
	address := variable.ReplaceAllStringFunc(server.Get("url").Text(), func(braced string) string {
		value := server.Get("variables").Get(braced[1 : len(braced)-1]).Get("default")
		if !value.Exists() || len(value.Text()) > maxDefault {
			return braced
		}
		return value.Text()
	})
	// "/{base}" with the default "/v1" names a path, not the host v1.
	if strings.HasPrefix(server.Get("url").Text(), "/{") {
		address = "/" + strings.TrimLeft(address, "/")
	}
	return address
}

// maxDefault keeps a URL that repeats a variable from multiplying a long value.
const maxDefault = 256
