package decode

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"auditor/audit/internal/graph"
)

// scanner gathers the words of an object straight from its JSON. It finds what [record.mentionBody] does, with no maps.
type scanner struct {
	source  bytes.Buffer
	decoder jsontext.Decoder
	words   []graph.Token
	plain   []byte
}

// onlyWords decodes an object of a kind of which nothing is kept but its metadata and its words.
func (d *Decoder) onlyWords(r *graph.Resource, data []byte) (*graph.Object, error) {
	encoded, err := d.scanner.scan(r, data)
	if err != nil {
		return nil, err
	}
	var metadata metav1.ObjectMeta
	if len(encoded) > 0 {
		if err := unmarshal(encoded, &metadata); err != nil {
			return nil, fmt.Errorf("metadata: %w", err)
		}
	}
	d.begin(r, &metadata)
	d.record.statusWritten = statusWritten(metadata.ManagedFields)
	d.record.mentions = append(d.record.mentions, d.scanner.words...)
	return d.finish(true), nil
}

// scan fills in the words, and returns the object's metadata.
func (s *scanner) scan(r *graph.Resource, data []byte) (metadata []byte, err error) {
	s.source, s.words = *bytes.NewBuffer(data), s.words[:0]
	s.decoder.Reset(&s.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if opening, err := s.decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return nil, errors.New("expected an object")
	}
	for err == nil && s.decoder.PeekKind() != '}' {
		var key string
		switch key, err = s.text(); {
		case err != nil:
		case key == "metadata":
			metadata, err = s.decoder.ReadValue()
			end := int(s.decoder.InputOffset())
			metadata = data[end-len(metadata) : end]
		case r.CanName() && hasNames(r, key):
			err = s.value(r)
		default:
			err = s.decoder.SkipValue()
		}
	}
	return metadata, err
}

// value reads one value, however deep.
func (s *scanner) value(r *graph.Resource) error {
	for depth := s.decoder.StackDepth(); ; {
		if s.decoder.PeekKind() == '"' {
			container, read := s.decoder.StackIndex(s.decoder.StackDepth())
			text, err := s.text()
			if err != nil {
				return err
			}
			if isKey := container == '{' && read%2 == 0; !isKey || keyNames(r, text) {
				s.words = graph.AppendTokens(s.words, text)
			}
		} else if _, err := s.decoder.ReadToken(); err != nil {
			return err
		}
		if s.decoder.StackDepth() == depth {
			return nil
		}
	}
}

// text reads a string, which is valid only until the next read.
func (s *scanner) text() (string, error) {
	quoted, err := s.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	plain := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(plain, '\\') >= 0 {
		s.plain, _ = jsontext.AppendUnquote(s.plain[:0], quoted) // It only objects to invalid UTF-8, which it replaces.
		plain = s.plain
	}
	return unsafe.String(unsafe.SliceData(plain), len(plain)), nil
}
