package dump

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"

	"auditor/internal/plaintext"
)

const bufferSize = 64 << 10

// stream reads one file's bytes, whatever their compression, encoding and format.
func (r *reader) stream(name string, raw io.Reader) error {
	text, err := r.decode(raw)
	if err != nil {
		return fileError(name, err)
	}
	start, err := text.Peek(bufferSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return fileError(name, err)
	}
	if isJSON(start) {
		return r.readJSON(name, text)
	}
	return r.readYAML(name, text)
}

func (r *reader) decode(raw io.Reader) (*bufio.Reader, error) {
	stored := &meter{r: raw, check: func(int64) error { return r.ctx.Err() }}
	content, err := decompress(stored)
	if err != nil {
		return nil, err
	}
	text, err := plaintext.NewReader(&meter{r: content, check: func(total int64) error {
		switch {
		case total > r.limits.file:
			return r.limits.fileTooLarge()
		case total > r.limits.allowance+maxRatio*stored.total:
			return fmt.Errorf("it decompresses to more than %d times its size (if it is a real dump, gunzip it first)", maxRatio)
		}
		return nil
	}})
	if err != nil {
		return nil, err
	}
	return bufio.NewReaderSize(text, bufferSize), nil
}

func decompress(raw io.Reader) (io.Reader, error) {
	content := bufio.NewReader(raw)
	if start, _ := content.Peek(2); string(start) == "\x1f\x8b" { // A read error comes again below.
		inflated, err := gzip.NewReader(content)
		if err != nil {
			return nil, gzipError(err)
		}
		content = bufio.NewReader(gzipReader{inflated})
	}
	start, err := content.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, format := range archives {
		if bytes.HasPrefix(start[min(format.offset, len(start)):], []byte(format.magic)) {
			return nil, fmt.Errorf("this is a %s file: unpack it first", format.name)
		}
	}
	return content, nil
}

var archives = []struct {
	name, magic string
	offset      int
}{
	{"zip", "PK\x03\x04", 0},
	{"zstd", "\x28\xb5\x2f\xfd", 0},
	{"xz", "\xfd7zXZ\x00", 0},
	{"bzip2", "1AY&SY", 4},
	{"twice gzipped", "\x1f\x8b", 0},
	{"tar", "ustar\x00", 257},
	{"tar", "ustar  \x00", 257},
}

type gzipReader struct{ r io.Reader }

func (g gzipReader) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = gzipError(err)
	}
	return n, err
}

func gzipError(err error) error { return fmt.Errorf("the gzip data is cut short or damaged: %w", err) }

// meter fails once check does. Its errors last, as bufio reports each only once and a lost one would read as the end.
type meter struct {
	r     io.Reader
	check func(total int64) error
	total int64
	err   error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.err == nil {
		m.err = m.check(m.total)
	}
	if m.err == nil {
		n, m.err = m.r.Read(p)
		m.total += int64(n)
	}
	return n, m.err
}

var jsonStart = regexp.MustCompile(`^\s*[\[{][\s\[{]*(["/\]}]|$)`)

// isJSON tells JSON from YAML in flow style, and from JSON with YAML's separators or comments.
func isJSON(start []byte) bool {
	return jsonStart.Match(start) && !bytes.Contains(start, []byte("\n---")) && !bytes.Contains(start, []byte("\n#"))
}
