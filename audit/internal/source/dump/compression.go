package dump

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// maxWindow is the most memory that zstd's own command gives to a file unasked.
const maxWindow = 128 * mebibyte

var compressions = []struct {
	name, magic string
	open        func(io.Reader) (io.Reader, error)
}{
	{"gzip", "\x1f\x8b", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"xz", "\xfd7zXZ\x00", func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) }},
	{"zstd", "\x28\xb5\x2f\xfd", func(r io.Reader) (io.Reader, error) {
		// With a concurrency of one it starts no goroutine, and needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}},
}

var errCompressed = errors.New("data is cut short or damaged")

// decompress undoes one compression, if there is one, and holds the result to the limits.
func (r *reader) decompress(raw io.Reader) (*bufio.Reader, error) {
	stored := &meter{r: raw, check: func(int64) error { return r.ctx.Err() }}
	buffered := bufio.NewReader(stored)
	start, err := sniff(buffered)
	if err != nil {
		return nil, err
	}
	var content io.Reader = buffered
	for _, format := range compressions {
		if hasAt(start, 0, format.magic) {
			inflated := inflater{format: format.name}
			if inflated.r, err = format.open(buffered); err != nil {
				return nil, inflated.fault(err)
			}
			content = inflated
			break
		}
	}
	return bufio.NewReader(&meter{r: content, check: func(total int64) error { return r.limits.inflated(total, stored.total) }}), nil
}

// packing names the format of content that is still no text after [reader.decompress].
func packing(start []byte) string {
	for _, format := range compressions {
		if hasAt(start, 0, format.magic) {
			return "twice compressed"
		}
	}
	switch {
	case isZip(start):
		return "zip"
	case isTar(start):
		return "tar"
	case hasAt(start, 4, "1AY&SY"):
		return "bzip2"
	}
	return ""
}

// inflater names the format in its errors.
type inflater struct {
	r      io.Reader
	format string
}

func (i inflater) Read(p []byte) (int, error) {
	n, err := i.r.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is not the clean end of the file.
		err = i.fault(err)
	}
	return n, err
}

func (i inflater) fault(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("the %s %w: %w", i.format, errCompressed, err)
}
