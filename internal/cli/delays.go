package cli

import (
	"fmt"
	"strings"
	"time"
)

// delayList reads durations, and takes a bare number for milliseconds.
type delayList []time.Duration

func (l *delayList) Type() string { return "list" }

func (l *delayList) String() string { return "" }

func (l *delayList) Set(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		delay, err := time.ParseDuration(item)
		if err != nil {
			if delay, err = time.ParseDuration(item + "ms"); err != nil {
				return fmt.Errorf("%q is not a time such as 10ms", item)
			}
		}
		*l = append(*l, delay)
	}
	return nil
}
