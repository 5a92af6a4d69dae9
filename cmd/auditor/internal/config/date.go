package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditor/internal/spelling"
)

// ParseTime reads a date in any spelling that has one meaning, with an optional time of day and offset.
// Without an offset it is in UTC, and a date alone is the start of that day.
func ParseTime(text string) (time.Time, error) {
	at, _, err := parseTime(text)
	return at, err
}

var (
	// clockPattern's groups are the date, hour, minute, second, fraction, half of the day, and zone.
	clockPattern = regexp.MustCompile(`^(.*?)(?:t|,? at |[, ]+)(\d{1,2}):(\d\d)(?::(\d\d)(\.\d{1,9})?)? ?(am|pm)? ?([^\d:.].*)?$`)
	// offsetPattern takes a name after the offset, as Go prints one.
	offsetPattern = regexp.MustCompile(`^(?:utc|gmt)?([+-])([01]?\d):?([0-5]\d)?(?: [a-z]+)?$`)
	ordinal       = regexp.MustCompile(`(\d)(st|nd|rd|th)\b( of\b)?`)
	weekday       = regexp.MustCompile(`^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b`)
	compactDate   = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
	dateParts     = regexp.MustCompile(`^[ ,.]*(\d{1,4}|[a-z]+)[-/., ]+(\d{1,2}|[a-z]+)[-/., ]+(\d{1,4})\.?$`)

	errNoDate = errors.New("is not a date; write it as 2027-06-30, or 2027-06-30T12:00:00Z")
)

func parseTime(text string) (at time.Time, timed bool, err error) {
	date := strings.ToLower(strings.Join(strings.Fields(text), " "))
	var clock time.Duration
	if match := clockPattern.FindStringSubmatch(date); match != nil {
		date, timed = match[1], true
		clock, err = parseClock(match[2], match[3], match[4]+match[5], match[6], match[7])
	}
	if err == nil {
		at, err = parseDate(date)
	}
	if err != nil {
		return time.Time{}, false, fmt.Errorf("%q %w", text, err)
	}
	return at.Add(clock), timed, nil
}

// parseClock returns the time since the date's midnight in UTC.
func parseClock(hours, minutes, seconds, half, zone string) (time.Duration, error) {
	hour, minute := number(hours), number(minutes)
	second, err := time.ParseDuration(cmp.Or(seconds, "0") + "s")
	if err != nil || hour > 23 || minute > 59 || second >= time.Minute || half != "" && (hour < 1 || hour > 12) {
		return 0, errors.New("has an impossible time of day")
	}
	if half != "" {
		hour %= 12
	}
	if half == "pm" {
		hour += 12
	}
	if offset := offsetPattern.FindStringSubmatch(zone); offset != nil {
		sign := number(offset[1] + "1")
		hour, minute = hour-sign*number(offset[2]), minute-sign*number(offset[3])
	} else if !slices.Contains([]string{"", "z", "utc", "gmt"}, zone) {
		return 0, errors.New("has an unknown or ambiguous time zone; write Z, or an offset such as +02:00")
	}
	return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + second, nil
}

// number is 0 for anything but digits.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func isWord(part string) bool { return part[0] >= 'a' }

func parseDate(text string) (time.Time, error) {
	text = weekday.ReplaceAllString(ordinal.ReplaceAllString(text, "$1"), "")
	parts := dateParts.FindStringSubmatch(compactDate.ReplaceAllString(text, "$1-$2-$3"))
	if parts == nil {
		return time.Time{}, errNoDate
	}
	first, second, third := parts[1], parts[2], parts[3]
	switch {
	case len(first) == 4 && !isWord(first):
		return calendarDate(first, second, third)
	case len(third) != 4:
		return time.Time{}, errors.New("is ambiguous without a year of four digits; write it as 2027-06-30")
	case isWord(first), number(second) > 12:
		return calendarDate(third, first, second)
	case isWord(second), number(first) > 12, number(first) == number(second), number(first)*number(second) == 0:
		return calendarDate(third, second, first)
	}
	a, b := number(first), number(second)
	return time.Time{}, fmt.Errorf("is ambiguous: write %s-%02d-%02d for %d %s, or %s-%02d-%02d for %d %s",
		third, b, a, a, time.Month(b), third, a, b, b, time.Month(a))
}

func calendarDate(yearText, monthText, dayText string) (time.Time, error) {
	year, dayOfMonth := number(yearText), number(dayText)
	month, err := parseMonth(monthText)
	switch {
	case err != nil:
		return time.Time{}, err
	case month > 12 && month <= 31 && dayOfMonth >= 1 && dayOfMonth <= 12:
		return time.Time{}, fmt.Errorf(`has no valid month; did you mean "%04d-%02d-%02d"?`, year, dayOfMonth, month)
	case year < 1970 || year > 9998 || month < 1 || month > 12 || dayOfMonth < 1:
		return time.Time{}, errNoDate
	}
	if last := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC); dayOfMonth > last.Day() {
		return time.Time{}, fmt.Errorf("is past the end of its month; did you mean %q?", last.Format(time.DateOnly))
	}
	return time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC), nil
}

func parseMonth(text string) (time.Month, error) {
	if !isWord(text) {
		return time.Month(number(text)), nil
	}
	var names []string
	for month := time.January; month <= time.December; month++ {
		if len(text) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), text) {
			return month, nil
		}
		names = append(names, month.String())
	}
	if nearest, ok := spelling.Nearest(text, names); ok {
		return 0, fmt.Errorf("has an unknown month; did you mean %q?", nearest)
	}
	return 0, errNoDate
}
