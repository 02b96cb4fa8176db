package verify

import (
	"context"
	"slices"

	"routebench/internal/route"
	"routebench/internal/workload"
)

// UserCases lists the cases of a user's table: all of it; the routes that every
// subject serves, where some cannot serve it all; and its traffic, if known.
func (c *Checker) UserCases(ctx context.Context, table route.Table, traffic *route.Traffic) []workload.Case {
	cases := []workload.Case{workload.Whole(workload.UserAll, "every one of your routes", table, c.seed)}
	common := c.commonRoutes(ctx, table)
	if len(common) == 0 {
		cases[0].Notes = append(cases[0].Notes, "No route is served by every subject, so there is no table of common routes.")
	} else if len(common) < len(table) {
		shared := workload.Whole(workload.UserCommon, "those of your routes that every subject serves", common, c.seed)
		kept := map[string]bool{}
		for _, line := range common.Lines() {
			kept[line] = true
		}
		shared.LeftOut = slices.DeleteFunc(table.Lines(), func(line string) bool { return kept[line] })
		cases = append(cases, shared)
	}
	if traffic != nil {
		cases = append(cases, workload.Traffic(table, *traffic, c.seed))
	}
	return cases
}

// commonRoutes drops what any subject cannot serve, and looks again, since a
// smaller table can bring out another fault. A subject that serves nothing has no say.
func (c *Checker) commonRoutes(ctx context.Context, table route.Table) route.Table {
	for range 4 {
		servers, voters := make([]int, len(table)), 0
		for _, found := range c.findingsOn(ctx, table) {
			voters += min(len(found.served), 1)
			for _, index := range found.served {
				servers[index]++
			}
		}
		common := table.Pick(slices.DeleteFunc(table.Indexes(), func(index int) bool { return servers[index] < voters }))
		if len(common) == len(table) || len(common) == 0 {
			return common
		}
		table = common
	}
	return table
}
