package wire

import (
	"bufio"
	"bytes"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func encode(t testing.TB, next string, names ...string) []byte {
	t.Helper()
	list := metav1.PartialObjectMetadataList{ListMeta: metav1.ListMeta{Continue: next}}
	for _, name := range names {
		list.Items = append(list.Items, metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	raw, err := list.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	envelope, err := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{Kind: "List"}, Raw: raw}).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return append([]byte(magic), envelope...)
}

func read(response []byte) (names []string, next string, err error) {
	next, err = ReadList(bufio.NewReader(bytes.NewReader(response)), func(data []byte) error {
		var item metav1.PartialObjectMetadata
		err := item.Unmarshal(data)
		names = append(names, item.Name)
		return err
	})
	return names, next, err
}

func TestAListThatIsCutShortIsNeverTakenForAShorterOne(t *testing.T) {
	want := []string{"a", "b", "c"}
	response := encode(t, "token", want...)
	whole := 0
	for size := range len(response) + 1 {
		names, next, err := read(response[:size])
		if err != nil {
			continue
		}
		if whole++; !slices.Equal(names, want) || next != "token" {
			t.Fatalf("%d of %d bytes gave %v and %q, with no error", size, len(response), names, next)
		}
	}
	if whole == 0 {
		t.Error("the whole response was refused")
	}
}

func FuzzReadListAgreesWithTheGeneratedDecoder(f *testing.F) {
	f.Add(encode(f, "token", "a", "b"))
	f.Add(encode(f, ""))
	f.Add([]byte(magic + "\x12\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, response []byte) {
		names, next, err := read(response)
		var envelope runtime.Unknown
		var list metav1.PartialObjectMetadataList
		if !bytes.HasPrefix(response, []byte(magic)) || envelope.Unmarshal(response[len(magic):]) != nil || list.Unmarshal(envelope.Raw) != nil {
			return
		}
		var want []string
		for _, item := range list.Items {
			want = append(want, item.Name)
		}
		if err == nil && (!slices.Equal(names, want) || next != list.Continue) {
			t.Fatalf("got %q and %q, want %q and %q", names, next, want, list.Continue)
		}
		if names, next, err := read(encode(t, list.Continue, want...)); err != nil || !slices.Equal(names, want) || next != list.Continue {
			t.Fatalf("its well-formed twin gave %q, %q and %v", names, next, err)
		}
	})
}
