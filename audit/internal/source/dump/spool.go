package dump

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"io"
	"os"
)

// spool keeps the items of a large typed list on disk until the list's kind is known.
// They may be Secrets, so they are encrypted with a key that never leaves memory.
type spool struct {
	file    *os.File
	block   cipher.Block
	buffer  *bufio.Writer
	encoder *gob.Encoder
	count   int
}

func newSpool() (*spool, error) {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, spoolError(err)
	}
	file, err := os.CreateTemp("", "auditor-dump-")
	if err != nil {
		return nil, spoolError(err)
	}
	_ = os.Remove(file.Name()) // Where an open file cannot be removed, close does it.
	s := &spool{file: file, block: block}
	s.buffer = bufio.NewWriterSize(cipher.StreamWriter{S: s.keystream(), W: file}, bufferSize)
	s.encoder = gob.NewEncoder(s.buffer)
	return s, nil
}

// keystream can start from zero because the key serves one file.
func (s *spool) keystream() cipher.Stream { return cipher.NewCTR(s.block, make([]byte, aes.BlockSize)) }

func (s *spool) put(item *value) error {
	s.count++
	if err := s.encoder.Encode(item); err != nil {
		return item.At.errorf("%w", spoolError(err))
	}
	return nil
}

func (s *spool) replay(emit func(*value) error) error {
	if err := s.buffer.Flush(); err != nil {
		return spoolError(err)
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return spoolError(err)
	}
	decoder := gob.NewDecoder(bufio.NewReaderSize(cipher.StreamReader{S: s.keystream(), R: s.file}, bufferSize))
	for range s.count {
		var item value
		if err := decoder.Decode(&item); err != nil {
			return spoolError(err)
		}
		if err := emit(&item); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name()) // It is usually gone already.
}

func spoolError(err error) error {
	return fmt.Errorf("a large list that names its kind last needs a temporary file (set TMPDIR): %w", err)
}
