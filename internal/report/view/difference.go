package view

import (
	"cmp"
	"fmt"
	"strings"

	"routebench/internal/analysis/compare"
)

// fieldNames are the fields whose JSON name does not suit a reader.
var fieldNames = map[string]string{
	"cpu": "CPU", "cpu_quota": "CPU quota", "memory_bytes": "memory", "os": "system", "arch": "architecture", "go": "Go",
	"tool_version": "routebench", "limits": "limit", "runtime": "runtime of", "duration_ms": "measured time", "slice_ms": "slice",
	"gogc": "GOGC", "live_heap_bytes": "live heap", "requests": "requests in a pass", "timeout_ms": "timeout",
	"server_cpus": "server CPUs", "generator_cpus": "generator CPUs", "ranked_by": "metric", "table_hash": "table", "mix_hash": "mix of requests", "ramp_to": "end of the ramp",
	"generators": "generators on other machines", "generator_threads": "their threads",
	"delay_ms": "delay", "slo": "SLO", "no_keepalive": "no keep-alive", "id": "subject", "allocs_per_request": "allocations",
}

var fieldFormats = map[string]func(float64) string{
	"memory_bytes": Bytes, "live_heap_bytes": Bytes, "allocs_per_request": Mean,
	"duration_ms": Millis, "slice_ms": Millis, "timeout_ms": Millis,
	"delay_ms": func(ms float64) string { return fmt.Sprint(ms, " ms") },
}

// Differences gives a line to each difference that is large enough to show.
func Differences(differences []compare.Difference) (lines []string) {
	for _, d := range differences {
		name := strings.TrimSpace(cmp.Or(fieldNames[d.Field], d.Field) + " " + d.Of)
		before, after := fieldValue(d.Field, d.Before), fieldValue(d.Field, d.After)
		if before != after {
			lines = append(lines, name+": "+before+" → "+after)
		}
	}
	return lines
}

func fieldValue(field string, value any) string {
	number, isNumber := value.(float64)
	switch {
	case value == nil || value == "":
		return "none"
	case isNumber && fieldFormats[field] != nil:
		return fieldFormats[field](number)
	}
	return fmt.Sprint(value)
}
