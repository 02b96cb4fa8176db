package importer

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/importer/pattern"
	"routebench/internal/importer/source"
)

var (
	sampleLine  = regexp.MustCompile(`^([a-zA-Z_:][\w:]*)?\{((?:\s*[\w.]+\s*=\s*"(?:[^"\\]|\\.)*"\s*,?)*)\s*\}\s+(?:=> )?([-+\w.]+)(?:\s|$)`)
	sampleLabel = regexp.MustCompile(`([\w.]+)\s*=\s*("(?:[^"\\]|\\.)*")`)
	// servedMetric is a counter of requests, or the count of a histogram of their durations.
	servedMetric = regexp.MustCompile(`^$|(?:requests?|responses?|hits|calls|duration|latency|seconds).*_(?:total|count)$|requests$`)
	otherMetric  = regexp.MustCompile(`error|exception|fail|bytes|size|client|active|progress|flight|outgoing|promhttp|seconds_total`)

	methodLabels = []string{"method", "http_method", "http_request_method", "request_method", "verb"}
	pathLabels   = []string{"route", "http_route", "pattern", "path_template", "uri", "path", "handler", "endpoint", "url", "http_target"}
	statusLabels = []string{"code", "status", "status_code", "http_status_code", "http_response_status_code"}
)

func fitsPrometheus(line string) bool {
	return strings.Contains(line, `="`) && sampleLine.MatchString(line)
}

// metric sums the samples of one name by route.
type metric struct {
	routes        []entry
	sums          map[string]float64 // by method and path
	misses, total float64
	pathless      []int // lines
}

// readPrometheus reads the text of /metrics, or what a query prints.
func readPrometheus(f *file) error {
	metrics := map[string]*metric{}
	err := f.eachLine(func(number int, line string) error {
		sample := sampleLine.FindStringSubmatch(line)
		if sample == nil {
			return nil
		}
		value, err := strconv.ParseFloat(sample[3], 64)
		if err != nil || !(value >= 0) {
			return nil
		}
		if metrics[sample[1]] == nil {
			metrics[sample[1]] = &metric{sums: map[string]float64{}}
		}
		metrics[sample[1]].add(number, parseLabels(sample[2]), value)
		return nil
	})
	if err != nil {
		return err
	}
	maps.DeleteFunc(metrics, func(_ string, m *metric) bool { return m.routes == nil })
	name, err := f.pickMetric(metrics)
	if err != nil {
		return err
	}
	return f.addMetric(metrics[name])
}

func parseLabels(text string) map[string]string {
	labels := map[string]string{}
	for _, label := range sampleLabel.FindAllStringSubmatch(text, -1) {
		labels[strings.ReplaceAll(label[1], ".", "_")], _ = strconv.Unquote(label[2])
	}
	return labels
}

func firstLabel(labels map[string]string, names []string, fits func(string) bool) string {
	for _, name := range names {
		if value := labels[name]; value != "" && fits(value) {
			return value
		}
	}
	return ""
}

func (m *metric) add(line int, labels map[string]string, value float64) {
	if labels["uri"] == "root" { // Micrometer's name for it
		labels["uri"] = "/"
	}
	isPath := func(text string) bool {
		return strings.HasPrefix(text, "/") || strings.Contains(text, " /") && fitsList(text)
	}
	e := entry{line: line, path: firstLabel(labels, pathLabels, isPath)}
	method := strings.ToUpper(firstLabel(labels, methodLabels, isMethod))
	// Go's Request.Pattern has the method in it.
	if own, path, found := strings.Cut(e.path, " /"); found && !strings.HasPrefix(own, "/") {
		method, e.path = own, "/"+path
	}
	status := firstLabel(labels, statusLabels, isWhole)
	m.total += value
	switch key := method + " " + e.path; {
	case (e.path == "" || e.path == "/**") && (status == "404" || status == "405"):
		m.misses += value
	case e.path == "":
		m.pathless = append(m.pathless, line)
	default:
		if _, known := m.sums[key]; !known {
			e.methods = strings.Fields(method)
			m.routes = append(m.routes, e)
		}
		m.sums[key] += value
	}
}

// pickMetric gives the name of the one that counts the requests served.
func (f *file) pickMetric(metrics map[string]*metric) (string, error) {
	names, named := slices.Sorted(maps.Keys(metrics)), f.all.options.CountColumn
	if len(names) == 0 {
		return "", errors.New("no metric has a label such as route, path or uri that holds a path; give the metrics of a service that labels its routes")
	}
	if metrics[named] != nil && named != "" {
		f.all.countsPicked = true
		return named, nil
	}
	likely := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !servedMetric.MatchString(name) || otherMetric.MatchString(name) })
	// A counter and a histogram of the same requests agree, but for those in flight.
	differs := func(name string) bool {
		return math.Abs(metrics[name].total-metrics[likely[0]].total) > metrics[name].total/100
	}
	if len(likely) > 0 && !slices.ContainsFunc(likely, differs) && (named == "" || named == noCountColumn) {
		if len(names) > 1 {
			f.notes.Say("the metric %s is read (--count-column picks another)", source.Quote(likely[0]))
		}
		return likely[0], nil
	}
	if len(likely) > 1 {
		names = likely
	}
	return "", fmt.Errorf("it is not clear which metric counts the requests; pick one with --count-column: %s", strings.Join(names[:min(len(names), 10)], ", "))
}

func (f *file) addMetric(m *metric) error {
	// A query such as increase() gives fractions.
	count := func(sum float64) string {
		if f.all.options.CountColumn == noCountColumn {
			return "0"
		}
		return strconv.FormatFloat(math.Round(sum), 'f', 0, 64)
	}
	for _, line := range m.pathless {
		f.notes.Add("samples without a path, skipped", line, "")
	}
	for _, e := range m.routes {
		sum := m.sums[strings.Join(e.methods, "")+" "+e.path]
		if e.count = count(sum); sum != math.Round(sum) {
			f.notes.Add("counts that are not whole, rounded", e.line, "")
		}
		if len(e.methods) == 0 {
			f.notes.Change("samples without a method, read as GET", e.line, e.path)
		}
		if err := f.add(pattern.Mixed, e); err != nil {
			return err
		}
	}
	return f.addMisses(m.routes[0].line, count(m.misses))
}
