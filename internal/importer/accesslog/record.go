package accesslog

import (
	"strings"

	"routebench/internal/importer/source"
)

// record gathers a request from named fields, whatever syntax they came in.
type record struct {
	values  [roles]string
	weights [roles]int
}

// offer keeps a value that suits its role, unless a likelier field has given one.
func (r *record) offer(m meaning, value string) {
	if m.role == other || m.weight <= r.weights[m.role] {
		return
	}
	value = strings.TrimSpace(value)
	switch m.role {
	case methodRole:
		if !isMethodName(value) && !isKnownMethod(strings.ToUpper(value)) || value == "-" {
			return
		}
	case targetRole:
		method, target := splitRequestLine(value)
		switch {
		case isTarget(value):
		case isMethodName(method) && isTarget(target):
			r.offer(meaning{role: methodRole, weight: m.weight}, method)
			value = target
		default: // such as Loki's "line"
			r.offer(meaning{role: messageRole, weight: lastResort}, value)
			return
		}
	case queryRole:
		if value = strings.TrimPrefix(value, "?"); !strings.Contains(value, "=") || strings.Contains(value, " ") {
			return
		}
	case statusRole:
		value, _, _ = strings.Cut(value, " ") // "200 OK"
		if _, valid := parseStatus(value); !valid && value != "0" {
			return
		}
	}
	r.values[m.role], r.weights[m.role] = value, m.weight
}

func (r *record) request() (logged, bool) {
	status, _ := parseStatus(r.values[statusRole])
	entry := answered(r.values[methodRole], r.values[targetRole], status)
	if query := r.values[queryRole]; query != "" && entry.Target != "" && !strings.Contains(entry.Target, "?") {
		entry.Target += "?" + query
	}
	entry.hasStatus = r.values[statusRole] != ""
	return entry, entry.Method != "" && entry.Target != ""
}

// resolveRecord gives the request in a record's fields, or else the one in its message.
func (p *parser) resolveRecord(r *record, format string, wraps int) (logged, outcome) {
	own, complete := r.request()
	if complete && p.reads(format) {
		own.format = format
		result := own.resolve()
		return own, result
	}
	inner, result := p.parse(source.Unpaste(r.values[messageRole]), wraps+1)
	if !inner.hasStatus {
		inner.Status, inner.hasStatus = own.Status, own.hasStatus
	}
	return inner, result
}
