package wire

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSONList is what a list says of itself, besides its items.
type JSONList struct{ Kind, Continue string }

// ReadJSONList passes each item of a list to visit, and holds no more than one at a time. The bytes are reused.
func ReadJSONList(r io.Reader, visit func(item []byte) error) (list JSONList, err error) {
	decoder := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return list, err
	}
	for err == nil && decoder.PeekKind() != '}' {
		var key jsontext.Token
		if key, err = decoder.ReadToken(); err != nil {
			break
		}
		switch name := key.String(); {
		case name == "kind":
			err = json.UnmarshalDecode(decoder, &list.Kind)
		case name == "metadata":
			var metadata struct {
				Continue string `json:"continue"`
			}
			err = json.UnmarshalDecode(decoder, &metadata)
			list.Continue = metadata.Continue
		case name == "items" && decoder.PeekKind() == '[':
			err = readItems(decoder, visit)
		default:
			err = decoder.SkipValue()
		}
	}
	return list, err
}

func readItems(decoder *jsontext.Decoder, visit func(item []byte) error) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		var item jsontext.Value
		if item, err = decoder.ReadValue(); err == nil {
			err = visit(item)
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}
