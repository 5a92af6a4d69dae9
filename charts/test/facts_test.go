package chart_test

import (
	"strings"
	"testing"

	"auditor/audit"
)

func TestEveryListOfFactsReachesTheConfig(t *testing.T) {
	var values strings.Builder
	for _, key := range audit.FactKeys() {
		values.WriteString(key + ": [{reason: about-" + key + "}]\n")
	}
	manifests := render(t, values.String())
	for _, key := range audit.FactKeys() {
		if !strings.Contains(manifests, key+":\n    - reason: about-"+key+"\n") {
			t.Errorf("%s is not in the config file", key)
		}
	}
}
