package accesslog

import "strings"

// parseALB reads the log of an AWS load balancer. The request is field 13, or
// 12 in a classic balancer's log, and the balancer's status is four before it.
func parseALB(line string) (logged, bool) {
	head, tail, _ := strings.Cut(line, ` "`)
	if spaces := strings.Count(head, " "); spaces != 10 && spaces != 11 {
		return logged{}, false
	}
	fields := strings.Split(head, " ")
	status, ok := parseStatus(fields[len(fields)-4])
	request, _, closed := cutQuoted(tail)
	method, target := splitRequestLine(request)
	return answered(method, target, status), ok && closed && strings.HasSuffix(fields[len(fields)-11], "Z")
}
