package decode

import (
	legacy "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
)

var quick = json.JoinOptions(
	jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true),
	json.WithUnmarshalers(json.JoinUnmarshalers(
		// The bulkiest of the fields that are [unwanted].
		skip[corev1.ResourceRequirements](), skip[[]corev1.VolumeMount](), skip[[]corev1.ContainerStatus](),
	)),
)

func skip[T any]() *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ *T) error { return decoder.SkipValue() })
}

// unmarshal decodes a whole object, in half the time that encoding/json takes. Whatever the quick decoder refuses
// goes to that one, which is more lenient, and whose errors [describe] can word.
func unmarshal[T any](data []byte, into T) error {
	if json.Unmarshal(data, into, quick) == nil {
		return nil
	}
	reflect.ValueOf(into).Elem().SetZero()
	return describe(legacy.Unmarshal(data, into))
}

// describe rewords a JSON decoding error so that it names the field and quotes no value, which could be a secret.
func describe(err error) error {
	var mismatch *legacy.UnmarshalTypeError
	var badTime *time.ParseError
	switch {
	case errors.As(err, &mismatch):
		found, _, _ := strings.Cut(mismatch.Value, " ")
		return fmt.Errorf("%s: expected %s, found %s", mismatch.Field, jsonType(mismatch.Type), found)
	case errors.As(err, &badTime):
		return fmt.Errorf("the timestamp %q is not written as Kubernetes does (%s)", badTime.Value, badTime.Layout)
	}
	return err
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "object"
	case reflect.Slice:
		return "array"
	default:
		return t.Kind().String()
	}
}
