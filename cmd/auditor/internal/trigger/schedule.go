package trigger

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // CRON_TZ must work on a machine with no zone files.

	"github.com/robfig/cron/v3"
)

// ValidateSchedule returns an error unless spec is a schedule that will fire: five cron fields,
// or a descriptor such as @daily or "@every 6h". Times are in UTC unless spec starts with CRON_TZ=Zone.
func ValidateSchedule(spec string) error {
	_, err := parseSchedule(spec)
	return err
}

type schedule struct{ cron cron.Schedule }

// next returns the first firing after t. Where no zone was named, the library uses its argument's.
func (s schedule) next(t time.Time) time.Time { return s.cron.Next(t.UTC()) }

func parseSchedule(spec string) (schedule, error) {
	parsed, err := parseFields(strings.Fields(spec))
	if err != nil {
		return schedule{}, fmt.Errorf("schedule %q: %w", spec, err)
	}
	s := schedule{parsed}
	if s.next(time.Now()).IsZero() {
		return schedule{}, fmt.Errorf("schedule %q never fires", spec)
	}
	return s, nil
}

var zonePrefix = regexp.MustCompile(`^(CRON_)?TZ=`)

func parseFields(fields []string) (cron.Schedule, error) {
	timing := fields
	if len(fields) > 0 && zonePrefix.MatchString(fields[0]) {
		timing = fields[1:]
	}
	// The library panics on a zone that no space follows; joining the fields again rules out the tab.
	if len(timing) == 0 {
		return nil, errors.New(`want five fields such as "0 3 * * *", or a descriptor such as @daily`)
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return nil, err
	}
	if timing[0] == "@every" {
		return parsed, checkInterval(timing[1])
	}
	return parsed, checkSteps(timing)
}

// checkInterval refuses what the library would silently turn into "every second".
func checkInterval(text string) error {
	if interval, err := time.ParseDuration(text); err != nil || interval < time.Second {
		return errors.New("@every needs an interval of a second or more")
	}
	return nil
}

var cronFields = [...]struct {
	name string
	span int
}{{"minute", 60}, {"hour", 24}, {"day of month", 31}, {"month", 12}, {"day of week", 7}}

// checkSteps refuses a step longer than its field: */90 reads as "every 90 minutes" and fires hourly.
func checkSteps(fields []string) error {
	if len(fields) != len(cronFields) {
		return nil
	}
	for i, field := range cronFields {
		for part := range strings.SplitSeq(fields[i], ",") {
			_, text, _ := strings.Cut(part, "/")
			if step, err := strconv.Atoi(text); err == nil && step > field.span {
				return fmt.Errorf("a step of %d does not fit the %s field (use @every for a long interval)", step, field.name)
			}
		}
	}
	return nil
}
