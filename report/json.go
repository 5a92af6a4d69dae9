package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"auditor/internal/termtext"
	"auditor/report/internal/jsonyaml"
)

// Read reads a report in its [JSON] form. It refuses other documents, and a report with a newer [SchemaVersion].
func Read(r io.Reader) (*Report, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("read the report: %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))

	// The version comes first, since a newer report need not fit our types.
	var header struct {
		SchemaVersion int       `json:"schemaVersion"`
		Run           *struct{} `json:"run"`
	}
	switch err := json.Unmarshal(data, &header); {
	case header.SchemaVersion > SchemaVersion:
		return nil, fmt.Errorf("the report has schemaVersion %d, newer than the %d that this release reads: upgrade auditor",
			header.SchemaVersion, SchemaVersion)
	case err != nil:
		return nil, notAReport(err)
	case header.SchemaVersion < 1:
		return nil, errors.New(`not an auditor report: it has no "schemaVersion"`)
	case header.Run == nil:
		return nil, errors.New(`not an auditor report: it has no "run"`)
	}

	var report Report
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, notAReport(err)
	}
	return &report, nil
}

// notAReport words a decoding error in the document's terms, not in Go's.
func notAReport(err error) error {
	var mismatch *json.UnmarshalTypeError
	switch {
	case !errors.As(err, &mismatch):
		return fmt.Errorf("not an auditor report in JSON: %w", err)
	case mismatch.Field == "":
		return fmt.Errorf("not an auditor report: it is a JSON %s, not an object", mismatch.Value)
	}
	return fmt.Errorf("not an auditor report: %q cannot be a JSON %s", mismatch.Field, mismatch.Value)
}

func writeJSON[T Report | Explanation](w io.Writer, document *T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := w.Write(termtext.EscapeJSON(encoded.Bytes()))
	return err
}

func writeYAML[T Report | Explanation](w io.Writer, document *T) error {
	encoded, err := json.Marshal(document)
	if err != nil {
		return err
	}
	return jsonyaml.WriteYAML(w, encoded)
}
