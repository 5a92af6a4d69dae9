package decode

import (
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"auditor/audit/internal/graph"
)

func FuzzScanningFindsTheWordsOfTheMaps(f *testing.F) {
	f.Add(`{"key-name":["a.b.c",{"gold.storageclass.storage.k8s.io/claims":1}],"text":"line\nlogin\u002dkey é system:x","n":[[],{},null]}`)
	f.Add(`"plain"`)
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) || !jsontext.Value(value).IsValid() { // Maps lose one of two equal keys.
			return
		}
		data := []byte(`{"kind":"Widget","spec":` + value + `,"metadata":{"name":"w","annotations":{"a":"noted"}},"status":{"s":"seen"}}`)
		var content map[string]any
		if json.Unmarshal(data, &content) != nil { // A number may be too large.
			return
		}
		for _, builtin := range []bool{false, true} {
			r, decoder := &graph.Resource{Builtin: builtin}, New(Fields{})
			scanned, err := decoder.JSON(r, "v1", data)
			if err != nil {
				t.Fatal(err)
			}
			mapped, err := decoder.Unstructured(r, "v1", content)
			if err != nil {
				t.Fatal(err)
			}
			if scanned.Name != "w" || !scanned.Mentioned("noted") || !slices.Equal(scanned.Mentions, mapped.Mentions) {
				t.Errorf("built in %t: %q gives %v, want %v", builtin, scanned.Name, scanned.Mentions, mapped.Mentions)
			}
		}
	})
}
