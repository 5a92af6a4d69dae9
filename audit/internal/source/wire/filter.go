package wire

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Unwanted names the fields to drop, by the Go type that has them.
type Unwanted map[reflect.Type][]string

// And returns a copy that also names these fields of a type.
func (u Unwanted) And(holder reflect.Type, fields ...string) Unwanted {
	more := maps.Clone(u)
	more[holder] = slices.Concat(u[holder], fields)
	return more
}

// Filter drops fields from an encoded message, so that decoding the rest allocates little. A nil Filter drops none.
type Filter struct {
	// rules is indexed by field number.
	rules []rule
}

type rule struct {
	drop   bool
	nested *Filter
}

// NewFilter makes the filter for a generated message type, which must not be recursive.
// Field numbers come from the type's own struct tags.
func NewFilter(message reflect.Type, unwanted Unwanted) *Filter {
	for message.Kind() == reflect.Pointer || message.Kind() == reflect.Slice {
		message = message.Elem()
	}
	if message.Kind() != reflect.Struct {
		return nil
	}
	var rules []rule
	for field := range message.Fields() {
		number, numbered := fieldNumber(field)
		if !numbered {
			continue
		}
		r := rule{drop: slices.Contains(unwanted[message], field.Name)}
		if !r.drop {
			r.nested = NewFilter(field.Type, unwanted)
		}
		if r != (rule{}) {
			rules = append(rules, make([]rule, max(0, number+1-len(rules)))...)
			rules[number] = r
		}
	}
	if rules == nil {
		return nil
	}
	return &Filter{rules}
}

// fieldNumber reads a tag such as `protobuf:"bytes,17,rep,name=managedFields"`.
func fieldNumber(field reflect.StructField) (int, bool) {
	_, rest, _ := strings.Cut(field.Tag.Get("protobuf"), ",")
	digits, _, _ := strings.Cut(rest, ",")
	number, err := strconv.Atoi(digits)
	return number, err == nil
}

// Append appends the message to out, less the unwanted fields.
func (f *Filter) Append(out, message []byte) ([]byte, error) {
	if f == nil {
		return append(out, message...), nil
	}
	for len(message) > 0 {
		number, kind, tagSize := protowire.ConsumeTag(message)
		if tagSize < 0 {
			return nil, protowire.ParseError(tagSize)
		}
		valueSize := protowire.ConsumeFieldValue(number, kind, message[tagSize:])
		if valueSize < 0 {
			return nil, fmt.Errorf("field %d: %w", number, protowire.ParseError(valueSize))
		}
		field := message[:tagSize+valueSize]
		message = message[len(field):]

		var r rule
		if int(number) < len(f.rules) {
			r = f.rules[number]
		}
		switch {
		case r.drop:
		case r.nested != nil && kind == protowire.BytesType:
			value, _ := protowire.ConsumeBytes(field[tagSize:])
			var err error
			if out, err = r.nested.appendDelimited(append(out, field[:tagSize]...), value); err != nil {
				return nil, err
			}
		default:
			out = append(out, field...)
		}
	}
	return out, nil
}

// appendDelimited writes the length afterwards, as a varint padded to five bytes, which decoders accept.
func (f *Filter) appendDelimited(out, message []byte) ([]byte, error) {
	const width = 5
	start := len(out) + width
	out, err := f.Append(append(out, make([]byte, width)...), message)
	if err != nil {
		return nil, err
	}
	size := len(out) - start
	for i := start - width; i < start; i++ {
		out[i] = byte(size&0x7f) | 0x80
		size >>= 7
	}
	out[start-1] &^= 0x80
	return out, nil
}
