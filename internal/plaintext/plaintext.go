// Package plaintext reads text as editors and shells save it.
package plaintext

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark in UTF-8. Joining files leaves it in the middle of a text.
const BOM = "\xef\xbb\xbf"

// NewReader yields r as UTF-8 with no leading byte order mark, and with LF for CRLF and CR.
// UTF-16 and UTF-32 are recognised by their mark, or by the zeros around a first character that is ASCII.
func NewReader(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if wide := wideEncoding(start); wide != nil {
		return &lineFeeds{r: transform.NewReader(buffered, wide.NewDecoder())}, nil
	}
	if bytes.HasPrefix(start, []byte(BOM)) {
		_, _ = buffered.Discard(len(BOM)) // These bytes are in the buffer.
	}
	return &lineFeeds{r: buffered}, nil
}

func wideEncoding(start []byte) encoding.Encoding {
	if len(start) < 2 {
		return nil
	}
	little := start[0] == 0xff && start[1] == 0xfe || start[0] != 0 && start[1] == 0
	switch {
	case little && string(start[2:]) == "\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case little:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case start[0] == 0 && start[1] == 0:
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case start[0] == 0xfe && start[1] == 0xff, start[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Repair returns valid UTF-8 as it is, and reads each stray byte as Windows-1252, which older editors write.
func Repair(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	repaired := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		repaired, text = utf8.AppendRune(repaired, r), text[size:]
	}
	return repaired
}

type lineFeeds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	for {
		read, err := l.r.Read(p)
		if kept := l.convert(p[:read]); kept > 0 || read == 0 || err != nil {
			return kept, err
		}
	}
}

// convert rewrites text in place, and returns its new length.
func (l *lineFeeds) convert(text []byte) int {
	kept := 0
	for rest := text; len(rest) > 0; {
		if l.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, l.afterCR = bytes.Cut(rest, []byte{'\r'})
		kept += copy(text[kept:], line)
		if l.afterCR {
			text[kept] = '\n'
			kept++
		}
	}
	return kept
}
