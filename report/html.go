package report

import (
	"errors"
	"io"
)

func writeHTML(io.Writer, *Report) error { return errors.ErrUnsupported }
