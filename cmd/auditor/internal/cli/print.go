package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"

	"auditor/report"
)

// quickReport is the size, in findings and actions, up to which a report takes a fraction of a second to format.
const quickReport = 2000

// printReport writes a whole report, or nothing if ctx ends while a large one is being formatted. A small one is always written,
// since it may say why the run was cut short, and so is one with deletions, since it says how to undo them.
func printReport(ctx context.Context, out io.Writer, r *report.Report, format report.Format) error {
	options := displayOptions(out)
	write := func(w io.Writer) error { return report.Write(w, r, format, options) }
	attempted := func(a report.Action) bool { return a.Removed() || a.Outcome == report.Failed }
	if len(r.Findings)+len(r.Resolved)+len(r.Unverified)+len(r.Actions) <= quickReport || slices.ContainsFunc(r.Actions, attempted) {
		return write(out)
	}
	return writeWhole(ctx, out, write)
}

// writeWhole holds the text, compressed, until all of it is ready. If ctx ends first, it leaves write running for the process's end.
func writeWhole(ctx context.Context, out io.Writer, write func(io.Writer) error) error {
	var held bytes.Buffer
	done := make(chan error, 1)
	go func() {
		packer := s2.NewWriter(&held, s2.WriterConcurrency(1))
		if err := write(packer); err != nil {
			done <- err
			return
		}
		done <- packer.Close()
	}()
	select {
	case <-ctx.Done():
		return fmt.Errorf("stopped before the result was printed: %w", context.Cause(ctx))
	case err := <-done:
		if err == nil {
			_, err = io.Copy(out, s2.NewReader(&held))
		}
		return err
	}
}
