package dump

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"auditor/internal/plaintext"
)

// role says which part of its document a piece is.
type role int

const (
	wholeDocument role = iota
	// listHead runs to the line "items:", and arrayHead to the first item of a bare sequence.
	listHead
	arrayHead
	listItem
	listTail
)

// piece is YAML that can be parsed by itself.
type piece struct {
	text []byte
	at   place
	role role
	last bool
}

// splitter cuts YAML into documents, and large lists into items, by the start of each line. It does not follow
// quotes or brackets: a cut inside one leaves a piece that fails to parse, so nothing is misread.
type splitter struct {
	limits limits
	take   func(piece) error
	// at is the line being read.
	at place
	// text is the part of the document that has not been passed on, and cuts are where its pieces start.
	text []byte
	cuts []cut
	layout
}

type cut struct {
	offset int
	at     place
	role   role
}

// layout is what the document's lines have shown so far.
type layout struct {
	stage stage
	// indent is that of the items' dashes.
	indent int
	// streaming is set once a piece has been passed on.
	streaming bool
	// versioned and listed record the lines "apiVersion: …" and "kind: List".
	versioned, listed bool
}

type stage int

const (
	blank stage = iota
	inHead
	afterItemsKey
	inItems
	inArray
	inTail
)

func (s *splitter) split(text *bufio.Reader) error {
	var line []byte
	s.cuts = []cut{{at: s.at, role: listHead}}
	for {
		fragment, err := text.ReadSlice('\n')
		line = append(line, fragment...)
		switch {
		case len(line) > s.limits.object:
			return s.limits.objectTooLarge(s.at)
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return fileError(s.at.File, err)
		}
		if err := s.line(bytes.TrimPrefix(line, []byte(plaintext.BOM))); err != nil {
			return err
		}
		if err != nil {
			return s.endDocument()
		}
		line = line[:0]
		s.at.Line++
	}
}

func (s *splitter) line(line []byte) error {
	// `kubectl get -o yaml >> dump.yaml` puts nothing between its lists.
	version := bytes.HasPrefix(line, []byte("apiVersion:"))
	begins, ends := startsWith(line, "---"), startsWith(line, "...")
	if begins || ends || version && s.versioned && s.listed {
		if err := s.endDocument(); err != nil {
			return err
		}
	}
	s.versioned = s.versioned || version
	s.listed = s.listed || string(line) == "kind: List\n"
	switch {
	case (begins || ends) && isBlank(line[len("---"):]), s.stage == blank && (isBlank(line) || line[0] == '%'):
		line = []byte{'\n'} // Markers, directives and leading comments have nothing to parse.
	case !isBlank(line):
		s.advance(line)
	}
	if len(s.cuts) > 1 && (s.streaming || len(s.text) > s.limits.whole) {
		if err := s.flush(); err != nil {
			return err
		}
	}
	if s.text = append(s.text, line...); len(s.text) > s.limits.object {
		return s.limits.objectTooLarge(s.cuts[0].at)
	}
	return nil
}

var itemsKey = regexp.MustCompile(`^(items|"items"|'items') *:([ \t]+(#.*)?)?\n`)

// advance notes a cut if the line, which has content, starts an item or the list's tail.
func (s *splitter) advance(line []byte) {
	content := bytes.TrimLeft(line, " ")
	indent, dash := len(line)-len(content), startsWith(content, "-")
	cutHere := func(next stage, role role) {
		s.stage, s.indent = next, indent
		s.cuts = append(s.cuts, cut{len(s.text), s.at, role})
	}
	switch s.stage {
	case blank, inHead:
		if s.stage == blank && dash {
			s.cuts[0].role = arrayHead
			cutHere(inArray, listItem)
		} else if s.stage = inHead; indent == 0 && itemsKey.Match(line) {
			s.stage = afterItemsKey
		}
	case afterItemsKey:
		if s.stage = inTail; dash {
			cutHere(inItems, listItem)
		}
	case inItems, inArray:
		if dash && indent == s.indent {
			cutHere(s.stage, listItem)
		} else if indent == 0 && s.stage == inItems {
			cutHere(inTail, listTail)
		}
	}
}

// flush passes on every piece but the one being read.
func (s *splitter) flush() error {
	s.streaming = true
	open := s.cuts[len(s.cuts)-1]
	for i, c := range s.cuts[:len(s.cuts)-1] {
		if err := s.take(piece{text: bytes.Clone(s.text[c.offset:s.cuts[i+1].offset]), at: c.at, role: c.role}); err != nil {
			return err
		}
	}
	s.text = append(s.text[:0], s.text[open.offset:]...)
	s.cuts = append(s.cuts[:0], cut{0, open.at, open.role})
	return nil
}

func (s *splitter) endDocument() (err error) {
	if s.stage != blank {
		last := piece{text: bytes.Clone(s.text), at: s.cuts[0].at, role: wholeDocument, last: true}
		if s.streaming {
			last.role = s.cuts[0].role
		}
		err = s.take(last)
	}
	s.text, s.cuts, s.layout = s.text[:0], append(s.cuts[:0], cut{at: s.at, role: listHead}), layout{}
	return err
}

// startsWith reports whether the line starts with an indicator that stands alone.
func startsWith(line []byte, indicator string) bool {
	rest, found := bytes.CutPrefix(line, []byte(indicator))
	return found && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n')
}

func isBlank(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' {
			return c == '\n' || c == '#'
		}
	}
	return true
}
