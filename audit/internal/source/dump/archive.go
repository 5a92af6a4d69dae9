package dump

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

func isTar(start []byte) bool {
	return hasAt(start, 257, "ustar\x00") || hasAt(start, 257, "ustar  \x00")
}

func isZip(start []byte) bool { return hasAt(start, 0, "PK\x03\x04") }

func hasAt(start []byte, offset int, magic string) bool {
	return len(start) >= offset+len(magic) && string(start[offset:offset+len(magic)]) == magic
}

// tar reads an archive's files as they pass. A fault in the archive itself is an error, as it hides what came after.
func (r *reader) tar(name string, content io.Reader) error {
	const endMarker = 1024
	counted := &meter{r: content, check: func(int64) error { return nil }}
	archive := tar.NewReader(counted)
	fault := func(err error) error {
		if counted.err != nil && !errors.Is(counted.err, io.EOF) {
			return fileError(name, counted.err)
		}
		return fmt.Errorf("%s: the tar archive is cut short or damaged: %w", name, err)
	}
	for {
		before := counted.total
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF) && counted.total-before < endMarker:
			return fault(io.ErrUnexpectedEOF)
		case errors.Is(err, io.EOF):
			if _, err := io.Copy(io.Discard, counted); err != nil { // The checksum of compressed data comes last.
				return fault(err)
			}
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // No path is ever opened.
			return fault(err)
		case header.Typeflag != tar.TypeReg:
			continue
		case header.Size > r.limits.file:
			return fileError(name, r.limits.fileTooLarge())
		}
		if err := r.member(name, header.Name, func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }); err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, archive); err != nil {
			return fault(err)
		}
	}
}

// zip reads an archive's files in turn. The limits are for all of them together.
func (r *reader) zip(name string, raw io.Reader) error {
	stored, seekable := raw.(interface {
		io.ReaderAt
		io.Seeker
	})
	var size int64
	var err error
	if seekable {
		size, err = stored.Seek(0, io.SeekEnd)
	}
	if !seekable || err != nil {
		return fmt.Errorf("%s: this is a zip file, whose index comes last, so it cannot be read from a pipe: give its path", name)
	}
	archive, err := zip.NewReader(stored, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("%s: the zip archive is cut short or damaged: %w", name, err)
	}
	var total uint64
	for _, file := range archive.File {
		if !file.Mode().IsRegular() {
			continue
		}
		// The library fails a file that is longer than it claims to be.
		total += min(file.UncompressedSize64, uint64(r.limits.file)+1) //nolint:gosec // The limit is positive.
		if err := r.limits.inflated(int64(total), size); err != nil {  //nolint:gosec // It is at most twice the limit.
			return fileError(name, err)
		}
		if err := r.member(name, file.Name, file.Open); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) member(archive, name string, open func() (io.ReadCloser, error)) error {
	name = strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), "/")
	if slices.ContainsFunc(strings.Split(name, "/"), isHidden) {
		return nil
	}
	return r.found(archive+"/"+name, name, open)
}

// sniff returns the first bytes, which tell the format.
func sniff(content *bufio.Reader) ([]byte, error) {
	start, err := content.Peek(512)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return start, err
}
