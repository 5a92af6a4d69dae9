// Package wire is the only hand-written protobuf decoding in the project. It splits a list into items as they arrive,
// and drops unwanted fields from an item. What remains goes to Kubernetes' generated decoders.
package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// magic begins every protobuf response of an API server.
const magic = "k8s\x00"

// maxField is far above the size of any object that etcd would store.
const maxField = 64 << 20

// Field numbers of the runtime.Unknown envelope, and of every list type.
const (
	envelopeRaw  = 2
	listMetadata = 1
	listItems    = 2
)

// IsProtobuf reports whether the response is in protobuf. Aggregated APIs may answer in JSON whatever is asked.
func IsProtobuf(response *bufio.Reader) bool {
	start, _ := response.Peek(len(magic)) // A short response is not protobuf, and its reader will say why.
	return string(start) == magic
}

// ReadList calls item for each item of a list, and returns the list's continue token.
// The bytes are valid only during the call. A response that is cut short is an error.
func ReadList(response *bufio.Reader, item func([]byte) error) (next string, err error) {
	if !IsProtobuf(response) {
		return "", errors.New("the response is not protobuf")
	}
	_, _ = response.Discard(len(magic)) // Peeked above.
	s := &stream{in: response}
	for {
		number, size, err := s.header()
		if err != nil {
			return "", err
		}
		if number == envelopeRaw {
			return s.list(s.offset+size, item)
		}
		if _, err := s.value(size); err != nil {
			return "", err
		}
	}
}

// stream reads length-delimited fields, the only sort that an envelope or a list has.
type stream struct {
	in     *bufio.Reader
	offset uint64
	buffer []byte
}

func (s *stream) list(end uint64, item func([]byte) error) (string, error) {
	var metadata metav1.ListMeta
	for s.offset < end {
		number, size, err := s.header()
		if err != nil {
			return "", err
		}
		value, err := s.value(size)
		switch {
		case err != nil:
		case s.offset > end:
			err = errors.New("a field runs past the end of the list")
		case number == listMetadata:
			err = metadata.Unmarshal(value)
		case number == listItems:
			err = item(value)
		}
		if err != nil {
			return "", err
		}
	}
	// Reading to the end lets the connection be used again.
	_, err := io.Copy(io.Discard, s.in)
	return metadata.Continue, err
}

// ReadByte counts what a varint consumes. The stream never ends where one is read.
func (s *stream) ReadByte() (byte, error) {
	s.offset++
	b, err := s.in.ReadByte()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return b, err
}

func (s *stream) header() (protowire.Number, uint64, error) {
	tag, err := binary.ReadUvarint(s)
	if err != nil {
		return 0, 0, err
	}
	number, kind := protowire.DecodeTag(tag)
	if kind != protowire.BytesType || number < protowire.MinValidNumber {
		return 0, 0, fmt.Errorf("field %d has wire type %d", number, kind)
	}
	size, err := binary.ReadUvarint(s)
	if err == nil && size > 1<<48 {
		err = fmt.Errorf("field %d claims %d bytes", number, size)
	}
	return number, size, err
}

func (s *stream) value(size uint64) ([]byte, error) {
	if size > maxField {
		return nil, fmt.Errorf("a field of %d bytes is over the limit of %d", size, maxField)
	}
	s.offset += size
	s.buffer = slices.Grow(s.buffer[:0], int(size))[:size]
	_, err := io.ReadFull(s.in, s.buffer)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return s.buffer, err
}
