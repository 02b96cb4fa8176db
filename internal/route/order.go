package route

// Overtaking is a route that takes requests which an earlier one of its table fits too.
type Overtaking struct{ Route, Earlier int }

// Overtakings finds where a router that tries routes in the table's order would
// part from the reference matcher. It tries requests, so it may miss a narrow overlap.
func (t Table) Overtakings() []Overtaking {
	g := NewGenerator(t, 1)
	earlier := map[int]int{}
	for _, route := range t {
		for _, tries := range samplings(route) {
			method, path := g.method(route, 0), joinPath(g.fill(route, tries))
			winner, _ := g.matcher.Match(method, path, nil)
			if winner == Miss {
				continue
			}
			if first := g.matcher.tree(method).first(path, winner); first != winner {
				earlier[winner] = first
			}
		}
	}
	var found []Overtaking
	for index := range t {
		if first, overtakes := earlier[index]; overtakes {
			found = append(found, Overtaking{index, first})
		}
	}
	return found
}

// samplings gives the tries to fill a route with: ever odder values where it has a constraint.
func samplings(route Route) []int {
	if route.HasConstraint() {
		return []int{0, 0, 0, 0, 12, 12, 24, 24}
	}
	return []int{0}
}

// first gives the lowest index of a route that fits the path, if that is below known.
func (n *node) first(path string, known int) int {
	if path == "" {
		if n.route == Miss {
			return known
		}
		return min(n.route, known)
	}
	text, rest := cutSegment(path)
	if child := n.literals[text]; child != nil {
		known = child.first(rest, known)
	}
	for _, child := range n.patterns {
		if child.segment.Kind == CatchAll {
			return min(child.route, known)
		}
		if _, fits := child.take(text, nil); fits {
			known = child.first(rest, known)
		}
	}
	return known
}
