package cli

import (
	"fmt"
	"slices"
)

// flagRule refuses a flag where it applies. The flag is "" where none was given.
type flagRule struct {
	applies       bool
	flag, message string
}

func firstBroken(rules []flagRule) error {
	for _, rule := range rules {
		if rule.applies && rule.flag != "" {
			return fmt.Errorf(rule.message, rule.flag)
		}
	}
	return nil
}

// firstOf finds the first of some flags that was given.
func firstOf(given func(string) bool) func(names ...string) string {
	return func(names ...string) string {
		at := slices.IndexFunc(names, given)
		return append([]string{""}, names...)[at+1]
	}
}
