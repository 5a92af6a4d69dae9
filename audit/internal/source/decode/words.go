package decode

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"auditor/audit/internal/graph"
)

// scanner gathers the words of an object straight from its JSON. It finds what [record.mentionBody] does, with no maps.
type scanner struct {
	data    []byte
	source  bytes.Buffer
	decoder jsontext.Decoder
	words   []graph.Token
	outline outline
	// open holds the objects and lists that are being read, outermost first.
	open []container
}

// container is an object or a list. A list has no place in the outline, and its items take its key.
type container struct {
	key   string
	place int
}

// onlyWords decodes an object of a kind of which nothing is kept but its metadata, its words and its clues.
func (d *Decoder) onlyWords(r *graph.Resource, data []byte) (*graph.Object, error) {
	encoded, err := d.scanner.scan(r, data)
	if err != nil {
		return nil, err
	}
	var meta metav1.ObjectMeta
	if len(encoded) > 0 {
		if err := unmarshal(encoded, &meta); err != nil {
			return nil, fmt.Errorf("metadata: %w", err)
		}
	}
	d.begin(r, metadataOf(&meta))
	d.record.statusWritten = statusWritten(meta.ManagedFields)
	d.record.mentions = append(d.record.mentions, d.scanner.words...)
	if hasClues(r) {
		d.record.readOutline(d.scanner.outline)
	}
	return d.finish(true), nil
}

// scan fills in the words, and returns the object's metadata.
func (s *scanner) scan(r *graph.Resource, data []byte) (metadata []byte, err error) {
	s.data, s.source, s.words, s.outline = data, *bytes.NewBuffer(data), s.words[:0], s.outline[:0]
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
			err = s.value(r, key)
		default:
			err = s.decoder.SkipValue()
		}
	}
	return metadata, err
}

// value reads one value, however deep.
func (s *scanner) value(r *graph.Resource, key string) error {
	for s.open = s.open[:0]; ; {
		within, read := s.decoder.StackIndex(s.decoder.StackDepth())
		if within == '[' {
			key = s.open[len(s.open)-1].key
		}
		if s.decoder.PeekKind() == '"' {
			text, err := s.text()
			if err != nil {
				return err
			}
			isKey := within == '{' && read%2 == 0
			if !isKey || keyNames(r, text) {
				s.words = graph.AppendTokens(s.words, text)
			}
			if isKey {
				key = text
			} else {
				s.outline = append(s.outline, entry{key: key, text: text})
			}
		} else if token, err := s.decoder.ReadToken(); err != nil {
			return err
		} else {
			s.note(key, token.Kind())
		}
		if len(s.open) == 0 {
			return nil
		}
	}
}

// note adds to the outline a token that is no string.
func (s *scanner) note(key string, token jsontext.Kind) {
	switch token {
	case '{':
		s.open = append(s.open, container{key, len(s.outline)})
		s.outline = append(s.outline, entry{key: key, isObject: true})
	case '[':
		s.open = append(s.open, container{key: key})
	case '}':
		place := s.open[len(s.open)-1].place
		s.outline[place].size = len(s.outline) - place - 1
		fallthrough
	case ']':
		s.open = s.open[:len(s.open)-1]
	case 't', 'f':
		s.outline = append(s.outline, entry{key: key, text: strconv.FormatBool(token == 't')})
	default:
	}
}

// text reads a string. It may share memory with the object's JSON, so whatever is kept of it must be copied.
func (s *scanner) text() (string, error) {
	quoted, err := s.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(s.decoder.InputOffset())
	plain := s.data[end-len(quoted)+1 : end-1]
	if bytes.IndexByte(plain, '\\') >= 0 {
		plain, _ = jsontext.AppendUnquote(nil, quoted) // It only objects to invalid UTF-8, which it replaces.
	}
	return borrow(plain), nil
}
