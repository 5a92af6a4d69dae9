package dump

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// `kubectl cluster-info dump` prints each container's log between two such lines, and may end with the last.
const (
	logStart = "\n==== START logs for "
	logEnd   = "==== END logs for "
	dumpEnd  = "\nCluster info dumped to "
)

var errLogCut = errors.New("a container's log has no end: the file is cut short")

// logFilter blanks the lines of logs, so that the objects between them keep their line numbers.
type logFilter struct {
	r *bufio.Reader
	// atMark is set when the next line is one of the marks.
	atMark bool
	// end is the line that ends the log being skipped.
	end  []byte
	line []byte
}

func (l *logFilter) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if l.atMark || l.end != nil {
		if err := l.skipLine(); err != nil {
			return 0, err
		}
		return copy(p, "\n"), nil
	}
	lookahead := len(dumpEnd)
	window, err := l.r.Peek(min(max(l.r.Buffered(), 2*lookahead), len(p)+lookahead))
	safe := len(window)
	if err == nil {
		safe -= lookahead
	} else if safe == 0 {
		return 0, err
	}
	safe = min(safe, len(p))
	for _, mark := range [...]string{logStart, dumpEnd} {
		if i := bytes.Index(window, []byte(mark)); i >= 0 && i < safe {
			safe, l.atMark = i+1, true
		}
	}
	return l.r.Read(p[:safe])
}

func (l *logFilter) skipLine() error {
	const kept = 1024 // More than any mark, which a log without a final line break leaves at the end of its last line.
	l.line = l.line[:0]
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var fragment []byte
		fragment, err = l.r.ReadSlice('\n')
		l.line = append(l.line[max(0, len(l.line)-kept):], fragment...)
	}
	line := bytes.TrimSpace(l.line)
	if container, starts := bytes.CutPrefix(line, []byte(logStart[1:])); starts && l.atMark {
		l.end = append([]byte(logEnd), container...)
	} else if bytes.HasSuffix(line, l.end) {
		l.end = nil
	}
	next, _ := l.r.Peek(len(dumpEnd)) // An error comes again with the next read.
	l.atMark = l.end == nil && (bytes.HasPrefix(next, []byte(logStart[1:])) || bytes.HasPrefix(next, []byte(dumpEnd[1:])))
	if errors.Is(err, io.EOF) && l.end != nil {
		return errLogCut
	}
	return err
}
