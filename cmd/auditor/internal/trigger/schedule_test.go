package trigger

import (
	"strings"
	"testing"
	"time"
)

func TestBadSchedulesAreRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"":                             "want five fields",
		"TZ=UTC":                       "want five fields",
		"CRON_TZ=UTC":                  "want five fields",
		"CRON_TZ=Mars/Base 0 3 * * *":  "Mars/Base",
		"0 0 30 2 *":                   "never fires",
		", * * * *":                    "never fires",
		"0 0 3 * * *":                  "exactly 5 fields",
		"0 3 * * 7":                    "above maximum",
		"@reboot":                      "unrecognized descriptor",
		"@every":                       "unrecognized descriptor",
		"@every 1d":                    "unknown unit",
		"@every 0s":                    "a second or more",
		"@every -1h":                   "a second or more",
		"CRON_TZ=UTC @every 500ms":     "a second or more",
		"*/90 * * * *":                 "step of 90 does not fit the minute field",
		"CRON_TZ=UTC 0 1,*/48 * * MON": "step of 48 does not fit the hour field",
	} {
		if err := ValidateSchedule(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", spec, err, want)
		}
	}
}

func TestSchedulesAreInUTCUnlessTheyNameAZone(t *testing.T) {
	from := time.Date(2027, 1, 1, 9, 0, 0, 0, time.FixedZone("local", 9*60*60)) // Midnight in UTC, on a Friday.
	for spec, want := range map[string]string{
		"0 3 * * *":                          "2027-01-01 03:00:00",
		" @weekly\n":                         "2027-01-03 00:00:00",
		"@every 90m":                         "2027-01-01 01:30:00",
		"0 0 29 2 *":                         "2028-02-29 00:00:00",
		"CRON_TZ=America/New_York 0 3 * * *": "2027-01-01 08:00:00",
		"TZ=Asia/Tokyo\t0\t9\t*\t*\tMON":     "2027-01-04 00:00:00",
	} {
		s, err := parseSchedule(spec)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.next(from).UTC().Format(time.DateTime); got != want {
			t.Errorf("%q fires at %s, want %s", spec, got, want)
		}
	}
}

func FuzzAcceptedSchedulesMoveForward(f *testing.F) {
	for _, seed := range []string{"0 3 * * *", "TZ=UTC\t@daily", "@every 1s", "TZ=UTC TZ=UTC", "1-5/2 * * JAN ?"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		now := time.Now()
		if s, err := parseSchedule(spec); err == nil && !s.next(now).After(now) {
			t.Errorf("%q was accepted, and fires at %s", spec, s.next(now))
		}
	})
}
