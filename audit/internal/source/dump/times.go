package dump

import (
	"bytes"
	"regexp"
)

// looseTime matches the API's own time fields. Its groups are the key, date, time of day, and the offset's two halves.
var looseTime = regexp.MustCompile(
	`("(?:(?:creation|deletion)Timestamp|(?:acquire|renew|lastTransition|start|completion)Time)"\s*:\s*")` +
		`(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?) ?(?:Z|([+-]\d\d):?(\d\d))?"`)

// repairTimes restores RFC 3339 where a tool such as PyYAML has loaded a dump and saved it again.
// As in YAML, a time without an offset is in UTC.
func repairTimes(text []byte) []byte {
	if !hasLooseTime(text) {
		return text
	}
	return looseTime.ReplaceAllFunc(text, func(member []byte) []byte {
		groups := looseTime.FindSubmatchIndex(member)
		template := `${1}${2}T${3}${4}:${5}"`
		if groups[2*4] < 0 {
			template = `${1}${2}T${3}Z"`
		}
		return looseTime.Expand(nil, []byte(template), member, groups)
	})
}

// hasLooseTime spares the regular expression, which is slow, all that kubectl writes.
func hasLooseTime(text []byte) bool {
	for {
		_, rest, found := bytes.Cut(text, []byte("Time"))
		if !found {
			return false
		}
		text = rest
		rest, isKey := bytes.CutPrefix(bytes.TrimPrefix(rest, []byte("stamp")), []byte(`"`))
		rest, isText := bytes.CutPrefix(bytes.TrimLeft(rest, ": \t\n"), []byte(`"`))
		if !isKey || !isText {
			continue
		}
		const date = len("2006-01-02")
		if value, _, _ := bytes.Cut(rest, []byte(`"`)); len(value) > date && (value[date] != 'T' || value[len(value)-1] != 'Z') {
			return true
		}
	}
}
