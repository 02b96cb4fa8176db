package accesslog

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

const maxNesting = 5 // levels in which fields are looked for

// jsonRecord is a record with what tells Caddy's and Traefik's lines from others.
type jsonRecord struct {
	record
	format, logger string
}

// parseJSON reads an object that ends a line. Before it may stand a time, a
// level and a logger. It is settled if no other format need be tried.
func (p *parser) parseJSON(line string, wraps int) (entry logged, result outcome, settled bool) {
	start := strings.IndexByte(line, '{')
	if start < 0 || !isJSON(line[start:]) {
		return logged{}, noRequest, false
	}
	entry, result, repeats := p.parseObject(line[:start], line[start:], wraps)
	return entry, result, repeats || result != noRequest
}

// isJSON leaves long text to the slower check, which limits the nesting.
func isJSON(text string) bool {
	if len(text) > 32<<10 {
		return json.Valid([]byte(text))
	}
	return gjson.Valid(text)
}

func (p *parser) parseObject(prefix, text string, wraps int) (entry logged, result outcome, repeats bool) {
	p.sawJSON = true
	r, object := jsonRecord{format: jsonLog}, gjson.Parse(text)
	p.gather(&r, object, "", 0, 1)
	for part, name := range p.names.own.byRole() {
		if strings.Contains(name, ".") {
			r.offer(meaning{role: role(part), weight: ownWeight}, object.Get(name).String())
		}
	}
	// Caddy's error log and its proxy's debug log repeat requests of the access log.
	if r.format == caddy {
		logger := prefix + r.logger
		if strings.Contains(logger, "http.") && !strings.Contains(logger, "http.log.access") {
			return logged{}, noRequest, true
		}
	}
	entry, result = p.resolveRecord(&r.record, r.format, wraps)
	return entry, result, false
}

// gather offers the fields of an object and of those inside it.
func (p *parser) gather(r *jsonRecord, object gjson.Result, parent string, bonus, depth int) {
	object.ForEach(func(key, value gjson.Result) bool {
		m := p.names.meaningOf(key.Str)
		switch {
		case value.Type == gjson.JSON:
			if value.Raw[0] != '{' || m.foreign || depth == maxNesting {
				break
			}
			inner := 0
			if m.ofRequest {
				inner = qualifiedWeight
			}
			p.gather(r, value, key.Str, inner, depth+1)
		case m.role == other:
			if depth == 1 && key.Str == "logger" {
				r.logger = value.Str
			}
		case value.Type == gjson.Number:
			r.offer(m, value.Raw)
		default:
			if m.weight > lastResort {
				m.weight += bonus
			}
			r.offer(m, value.Str)
			if depth == 1 && key.Str == "RequestPath" {
				r.format = traefik
			} else if depth == 2 && parent == "request" && key.Str == "uri" {
				r.format = caddy
			}
		}
		return true
	})
}
