package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"auditor/internal/termtext"
	"auditor/report"
)

// parseFormat takes those of the formats that a command can write. "text" is [report.Table].
func parseFormat(name string, formats ...report.Format) (report.Format, error) {
	if format, err := report.ParseFormat(name); err == nil && slices.Contains(formats, format) {
		return format, nil
	}
	names := []string{"text"}
	for _, format := range formats[1:] {
		names = append(names, string(format))
	}
	return "", fmt.Errorf("unknown output format %q: use %s", name, strings.Join(names, " or "))
}

// writeJSON escapes whatever could act on a terminal.
func writeJSON[T any](out io.Writer, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s\n", termtext.EscapeJSON(data))
	return err
}

// writeColumns aligns rows of text.
func writeColumns(out io.Writer, rows [][]string) error {
	var text strings.Builder
	for _, row := range rows {
		for i := range row {
			row[i] = termtext.Clean(row[i])
		}
		text.WriteString(strings.TrimRight(strings.Join(row, "\t"), "\t") + "\n")
	}
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(columns, text.String()); err != nil {
		return err
	}
	return columns.Flush()
}
