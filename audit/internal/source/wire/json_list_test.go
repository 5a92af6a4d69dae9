package wire

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

const jsonList = `{"apiVersion":"a/v1","items":[{"a":[1,{"b":"]"}]}, {}],"kind":"WidgetList","metadata":{"continue":"next"}}`

func TestAJSONListThatIsCutShortIsAnError(t *testing.T) {
	for size := range len(jsonList) + 1 {
		items := 0
		list, err := ReadJSONList(strings.NewReader(jsonList[:size]), func([]byte) error { items++; return nil })
		if whole := size == len(jsonList); whole != (err == nil) || whole && (items != 2 || list != JSONList{"WidgetList", "next"}) {
			t.Errorf("%d bytes: %+v with %d items, and %v", size, list, items, err)
		}
	}
}

func FuzzReadJSONListGivesOnlyValidItems(f *testing.F) {
	f.Add([]byte(jsonList))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ReadJSONList(bytes.NewReader(data), func(item []byte) error {
			if !json.Valid(item) || !bytes.Contains(data, item) {
				t.Errorf("gave %q", item)
			}
			return nil
		})
	})
}
