package plaintext

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEveryEncodingAndLineEndReadsTheSame(t *testing.T) {
	const want = "a: é😀\n\nb: 2\n"
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8":         unicode.UTF8,
		"UTF-8 BOM":     unicode.UTF8BOM,
		"UTF-16LE BOM":  unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE BOM":  unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE bare": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE bare": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32LE BOM":  utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32BE BOM":  utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			raw, err := saved.NewEncoder().String(strings.ReplaceAll(want, "\n", end))
			if err != nil {
				t.Fatal(err)
			}
			for _, source := range []io.Reader{strings.NewReader(raw), iotest.OneByteReader(strings.NewReader(raw))} {
				reader, err := NewReader(source)
				if err != nil {
					t.Fatal(err)
				}
				if got, err := io.ReadAll(reader); err != nil || string(got) != want {
					t.Errorf("%s with %q: got %q, %v", name, end, got, err)
				}
			}
		}
	}
}

func TestRepairKeepsValidCharacters(t *testing.T) {
	if got := string(Repair([]byte("caf\xe9 \x96 é"))); got != "café – é" {
		t.Errorf("got %q", got)
	}
}
