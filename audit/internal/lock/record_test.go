package lock

import (
	"strings"
	"testing"
	"time"
)

func TestParseDuration(t *testing.T) {
	for field, want := range map[string]time.Duration{
		`"leaseDurationSeconds":15`: 15 * time.Second, `"leaseDuration":15.000000000`: 15 * time.Second,
		`"leaseDuration":"PT1M30S"`: 90 * time.Second,
		`"leaseDurationSeconds":-1`: 0, `"leaseDurationSeconds":1e99`: 0, `"leaseDuration":"P1D"`: 0, `"leaseDuration":null`: 0,
		`"leaseDuration":"5m"`: 0, `"leaseDuration":"1h5"`: 0, `"other":1`: 0,
	} {
		if got := Parse(`{"renewTime":"2025-01-01T00:00:00Z",` + field + `}`); got.Duration != want || got.Timed() != (want > 0) {
			t.Errorf("%s gives %+v, want %s", field, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"holderIdentity":"a_1","leaseDurationSeconds":15,"renewTime":"2025-01-01T00:00:00Z"}`)
	f.Add(`{"holderIdentity":"a-external-cert-manager-controller","leaseDuration":"PT15S","renewTime":"2025-01-01T00:00:00.5+01:00"}`)
	f.Fuzz(func(t *testing.T, value string) {
		record := Parse(value)
		if record.Duration < 0 || record.StaleAt(record.Renewed, 0) || !strings.HasPrefix(record.Holder, HolderName(record.Holder)) {
			t.Errorf("%q gives %+v", value, record)
		}
	})
}

func TestHolderName(t *testing.T) {
	const uuid = "0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d"
	for identity, want := range map[string]string{
		"op-7c9-x": "op-7c9-x", "op-7c9-x_" + uuid: "op-7c9-x", "op-7c9-x-" + uuid: "op-7c9-x", "shop/op-7c9-x": "op-7c9-x",
		"op-7c9-x-external-cert-manager-controller": "op-7c9-x", uuid: uuid,
	} {
		if got := HolderName(identity); got != want {
			t.Errorf("HolderName(%q) is %q, want %q", identity, got, want)
		}
	}
}
