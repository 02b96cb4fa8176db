package route

import "slices"

// HasConstraint reports whether any of the route's parameters has one.
func (r Route) HasConstraint() bool { return slices.ContainsFunc(r.Segments, Segment.hasConstraint) }

func (s Segment) hasConstraint() bool {
	return slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Constraint != "" })
}

// Constraints lists each parameter's constraint, or "", in the order of Params.
func (r Route) Constraints() []string {
	var all []string
	r.mapParams(func(_, _ int, param *Part) { all = append(all, param.Constraint) })
	return all
}

// Without drops the constraints of the parameters at these places in Params.
func (r Route) Without(places []int) Route {
	return r.mapParams(func(_, place int, param *Part) {
		if slices.Contains(places, place) {
			param.Constraint = ""
		}
	})
}

// Loose drops all of the route's constraints.
func (r Route) Loose() Route {
	return r.mapParams(func(_, _ int, param *Part) { param.Constraint = "" })
}

// Dropped says which constraints a router cannot check: for a route's index,
// the places of their parameters in Params.
type Dropped map[int][]int

// Without gives the table as a router holds it that dropped these constraints.
func (t Table) Without(dropped Dropped) Table {
	held := slices.Clone(t)
	for index, places := range dropped {
		held[index] = t[index].Without(places)
	}
	return held
}

// Twins finds the routes that only a dropped constraint tells from another, and
// gives that other for each. Of a set of twins, all but the broadest are named.
func (t Table) Twins(dropped Dropped) map[int]int {
	twins := map[int]int{}
	if len(dropped) == 0 {
		return twins
	}
	held, order := t.Without(dropped), t.RegistrationOrder()
	slices.Reverse(order)
	kept := map[string][]int{} // by path, as held
	for _, index := range order {
		path := held[index].PathShape()
		at := slices.IndexFunc(kept[path], func(other int) bool {
			return t[index].SharesMethod(t[other]) && t[index].PathShape() != t[other].PathShape()
		})
		if at >= 0 {
			twins[index] = kept[path][at]
		} else {
			kept[path] = append(kept[path], index)
		}
	}
	return twins
}

// SharesMethod reports whether some method is taken by both routes.
func (r Route) SharesMethod(other Route) bool {
	return r.Method == other.Method || r.Method == Any || other.Method == Any
}
