package config

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"auditor/internal/spelling"
)

const day = 24 * time.Hour

// Duration is a flag's value that takes days too, and is never negative: (*Duration)(&d) sets d.
type Duration time.Duration

// DurationVar is pflag's DurationVar for a [Duration].
func DurationVar(flags *pflag.FlagSet, target *time.Duration, name string, value time.Duration, usage string) {
	*target = value
	flags.Var((*Duration)(target), name, usage)
}

// Type implements [pflag.Value].
func (*Duration) Type() string { return "duration" }

// String leaves out units that are zero: 7d, 1d12h, 10m.
func (d *Duration) String() string {
	rest := time.Duration(*d)
	if rest == 0 {
		return "0"
	}
	var text strings.Builder
	for _, unit := range []struct {
		size   time.Duration
		symbol string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if rest >= unit.size {
			fmt.Fprintf(&text, "%d%s", rest/unit.size, unit.symbol)
			rest %= unit.size
		}
	}
	if rest != 0 {
		text.WriteString(rest.String())
	}
	return text.String()
}

var leadingDays = regexp.MustCompile(`^([0-9.]+)d([0-9].*)?$`)

// Set takes Go's syntax, after an optional number of days.
func (d *Duration) Set(text string) error {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "-") {
		return fmt.Errorf("the duration %q is negative", text)
	}
	days, rest := "0", text
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, rest = match[1], "0s"+match[2]
	}
	hours, daysErr := time.ParseDuration(days + "h")
	remainder, restErr := time.ParseDuration(rest)
	if daysErr != nil || restErr != nil {
		return fmt.Errorf("%q is not a duration; %s", text, durationHint(text))
	}
	if hours > (math.MaxInt64-remainder)/24 {
		return fmt.Errorf("the duration %q is too long", text)
	}
	*d = Duration(24*hours + remainder)
	return nil
}

var numberAndWord = regexp.MustCompile(`^([0-9]{1,5}) *([A-Za-z]+)$`)

func durationHint(text string) string {
	if match := numberAndWord.FindStringSubmatch(text); match != nil {
		units := []string{"seconds", "minutes", "hours", "days", "secs", "mins", "hrs"}
		unit, ok := strings.ToLower(match[2]), strings.ContainsAny(match[2], "dhmsDHMS")
		if len(unit) > 1 {
			unit, ok = spelling.Nearest(unit, units)
		}
		if ok {
			return fmt.Sprintf("did you mean %q?", match[1]+unit[:1])
		}
	}
	return "write a number and a unit (d, h, m or s), as in 10m, 7d or 1d12h"
}
