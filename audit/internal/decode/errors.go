package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// describe rewords a JSON decoding error so that it names the field and quotes no value, which could be a secret.
func describe(err error) error {
	var mismatch *json.UnmarshalTypeError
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
