package route

import "slices"

// IsRival reports whether another route fits a request with these values, and is more
// specific in some place than the route that must win it. Such routes cross, so a
// router may choose between them by another rule than the reference matcher's.
func (t Table) IsRival(request Request, other int, values []string) bool {
	if request.Route == Miss || other == Miss || other == request.Route || other >= len(t) {
		return false
	}
	fits, own := NewMatcher(t[other:other+1]).Match(request.Method, request.Path(), nil)
	return fits != Miss && slices.Equal(values, own) && t[other].narrowerSomewhere(t[request.Route])
}

func (r Route) narrowerSomewhere(other Route) bool {
	for i := range min(len(r.Segments), len(other.Segments)) {
		x, y := r.Segments[i], other.Segments[i]
		if x.Kind < y.Kind || x.Kind == y.Kind && x.hasConstraint() && !y.hasConstraint() {
			return true
		}
	}
	return r.Method != Any && other.Method == Any
}
