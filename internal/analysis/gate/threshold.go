package gate

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ParseThreshold reads a percentage, such as 5% or 5, as a share.
func ParseThreshold(text string) (float64, error) {
	number, marked := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case err != nil:
		return 0, errors.New("write a percentage, such as 5% or 2.5%")
	case !(percent >= 0.01 && percent <= 10000):
		return 0, errors.New("write a percentage from 0.01% to 10000%; no measurement can show that a change is exactly zero")
	case !marked && percent < 1:
		return 0, fmt.Errorf("that could mean %.4g%% or %.4g%%; write one of them", percent, 100*percent)
	}
	return percent / 100, nil
}
