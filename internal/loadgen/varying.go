package loadgen

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/traffic"

	"golang.org/x/net/http2/hpack"
)

// template is a varying request in the form that the hot path needs.
type template struct {
	head         traffic.Text // of HTTP/1.1, up to the length of the body
	fields       []varyingField
	target, body traffic.Text
	cookie       traffic.Text // the request's own, which those of its user follow
	hasLength    bool
}

// varyingField is a header of HTTP/2. Its text is nil where it has a fixed value.
type varyingField struct {
	hpack.HeaderField
	text traffic.Text
}

func newField(name string, value traffic.Text) varyingField {
	if value.Varies() {
		return varyingField{hpack.HeaderField{Name: name}, value}
	}
	return varyingField{HeaderField: hpack.HeaderField{Name: name, Value: value.Drawn(traffic.Draw{})}}
}

func (p *Plan) template(r *traffic.Request) *template {
	fixed, varying := *r, cmp.Or(r.Varying, &traffic.Varying{})
	fixed.Method, fixed.Body, fixed.Header = http.MethodGet, nil, r.Header.Clone() // so that it has no length
	target := traffic.Fixed(r.Target).Joined(varying.Target...)
	t := &template{target: target, body: traffic.Fixed(string(r.Body)).Joined(varying.Body...), hasLength: r.HasLength() || len(varying.Body) > 0}
	if t.cookie = varying.Header["Cookie"]; r.Header["Cookie"] != nil {
		t.cookie = traffic.Fixed(strings.Join(r.Header["Cookie"], "; "))
		fixed.Header.Del("Cookie")
	}
	_, afterTarget, _ := strings.Cut(string(fixed.Encode(p.Address, !p.NoKeepAlive)), " HTTP/1.1")
	t.head = traffic.Fixed(r.Verb() + " ").Joined(target...).Joined(traffic.Piece{Literal: " HTTP/1.1" + strings.TrimSuffix(afterTarget, "\r\n")})
	for _, field := range fieldsOf(&fixed, p.Endpoint) {
		t.fields = append(t.fields, varyingField{HeaderField: field})
	}
	t.fields[methodField].Value, t.fields[pathField] = r.Verb(), newField(":path", target)
	for _, name := range slices.Sorted(maps.Keys(varying.Header)) {
		if value := varying.Header[name]; r.Header[name] == nil && name != "Cookie" {
			t.head = t.head.Joined(traffic.Piece{Literal: name + ": "}).Joined(value...).Joined(traffic.Piece{Literal: "\r\n"})
			t.fields = append(t.fields, newField(strings.ToLower(name), value))
		}
	}
	return t
}

// cookiesOf gives the value of the header, in the shard's scratch.
func (s *shard) cookiesOf(f *flight, draw *traffic.Draw) []byte {
	t := f.request.template
	if s.scratch = t.cookie.Append(s.scratch[:0], draw); f.run != nil && f.run.HasCookies() {
		s.target = t.target.Append(s.target[:0], draw)
		s.scratch = f.run.AppendCookies(s.scratch, s.target, s.flows.users.origin.Add(f.sent))
	}
	return s.scratch
}

// appendRequest adds a flight's bytes to the batch.
func (h *http1) appendRequest(f *flight) {
	t := f.request.template
	if t == nil {
		h.batch = append(h.batch, f.request.wire...)
		return
	}
	draw := f.draw()
	h.batch = t.head.Append(h.batch, &draw)
	if cookies := h.cookiesOf(f, &draw); len(cookies) > 0 {
		h.batch = append(append(append(h.batch, "Cookie: "...), cookies...), "\r\n"...)
	}
	h.scratch = t.body.Append(h.scratch[:0], &draw)
	if t.hasLength {
		h.batch = append(strconv.AppendInt(append(h.batch, "Content-Length: "...), int64(len(h.scratch)), 10), "\r\n"...)
	}
	h.batch = append(append(h.batch, "\r\n"...), h.scratch...)
}

// encodeVarying leaves a flight's headers in h.block, and gives its stream the body.
// Values that vary are marked sensitive, which keeps them from crowding the others out of the table.
func (h *http2) encodeVarying(x *http2Conn, f *flight) {
	t, st, draw := f.request.template, f.stream, f.draw()
	st.body = t.body.Append(st.body[:0], &draw)
	st.unsent, x.indexed = st.body, nil
	h.block.Reset()
	for _, field := range t.fields {
		if field.text != nil {
			h.scratch = field.text.Append(h.scratch[:0], &draw)
			field.Value, field.Sensitive = string(h.scratch), true
		}
		_ = x.encoder.WriteField(field.HeaderField) // a buffer cannot fail
	}
	if cookies := h.cookiesOf(f, &draw); len(cookies) > 0 {
		_ = x.encoder.WriteField(hpack.HeaderField{Name: "cookie", Value: string(cookies), Sensitive: true})
	}
	if t.hasLength {
		_ = x.encoder.WriteField(hpack.HeaderField{Name: "content-length", Value: strconv.Itoa(len(st.body)), Sensitive: true})
	}
}
