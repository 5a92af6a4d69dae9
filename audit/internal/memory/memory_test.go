package memory

import (
	"bytes"
	"os"
	"testing"
)

func TestVersion1IsReadWhole(t *testing.T) {
	sample, err := os.ReadFile("../check/testdata/lost-owner.memory.json")
	if err != nil {
		t.Fatal(err)
	}
	m, err := Decode(sample)
	if err != nil || len(m.Controlled) != 5 || m.Controlled["alone"].Controller.Name != "removed" ||
		m.Sightings["alone"].ResourceVersion != "7" {
		t.Fatalf("got %+v, %v", m, err)
	}
	if again, err := m.Encode(); err != nil || !bytes.Equal(again, bytes.TrimSpace(sample)) {
		t.Errorf("it is written back as %s, %v", again, err)
	}
}

func TestDecodeRefusesWhatItCannotRead(t *testing.T) {
	for _, text := range []string{`{"version":2}`, `{"version":1,"families":{}}`, `{`} {
		if _, err := Decode([]byte(text)); err == nil {
			t.Errorf("accepted %s", text)
		}
	}
}
