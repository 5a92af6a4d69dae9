package spelling

import "testing"

func TestNearest(t *testing.T) {
	valid := []string{"allow", "names", "namespaces", "min-age", "stale-leader-lock", "as"}
	for word, want := range map[string]string{
		"alow": "allow", "nmaes": "names", "namespace": "namespaces", "name": "names", "MinAge": "min-age",
		"allowlist": "allow", "leader-lock": "stale-leader-lock", "ass": "as", "zebra": "", "xy": "", "": "",
	} {
		if got, ok := Nearest(word, valid); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}

func TestHintListsEverythingWhenNothingIsNear(t *testing.T) {
	if got := Hint("zebra", []string{"json", "yaml"}); got != "use one of json, yaml" {
		t.Errorf("got %q", got)
	}
}
