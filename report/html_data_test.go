package report

import (
	"bytes"
	"encoding/json"
	"strconv"
	"testing"
)

func TestThePagesStringsStayInStepWhenTheirMemoryStartsAfresh(t *testing.T) {
	r := &Report{Findings: make([]Finding, maxShared)}
	for i := range r.Findings {
		r.Findings[i] = Finding{ID: strconv.Itoa(i), Check: "shared", Evidence: []string{"of " + strconv.Itoa(i)}}
	}
	var out bytes.Buffer
	if err := newHTMLView(r).writeScriptData(&out); err != nil {
		t.Fatal(err)
	}
	var data struct {
		Strings  []string  `json:"strings"`
		Findings [][][]int `json:"findings"`
	}
	if err := json.Unmarshal(out.Bytes(), &data); err != nil || len(data.Findings) != maxShared {
		t.Fatalf("%d findings: %v", len(data.Findings), err)
	}
	for _, f := range data.Findings {
		if id, check, evidence := data.Strings[f[0][0]], data.Strings[f[0][1]], data.Strings[f[1][0]]; check != "shared" || evidence != "of "+id {
			t.Fatalf("finding %s has the check %q and the evidence %q", id, check, evidence)
		}
	}
}
