// Package jsonyaml rewrites encoded JSON as YAML that is safe to print on a terminal.
package jsonyaml

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
)

// WriteYAML writes a JSON object as YAML, in the same order.
// It streams, where the YAML libraries hold a tree of the whole document and print bidirectional overrides raw.
func WriteYAML(w io.Writer, document io.Reader) error {
	c := converter{in: json.NewDecoder(document), out: bufio.NewWriter(w)}
	c.in.UseNumber()
	if err := c.value("", false); err != nil {
		return err
	}
	return c.out.Flush()
}

type converter struct {
	in  *json.Decoder
	out *bufio.Writer
}

// value converts the next value. The line so far ends in "key:" if afterKey is set, and else in "- " or nothing.
func (c converter) value(indent string, afterKey bool) error {
	token, err := c.in.Token()
	if err != nil {
		return err
	}
	opening, isCollection := token.(json.Delim)
	isBlock := isCollection && c.in.More()
	switch {
	case afterKey && isBlock:
		c.write("\n" + indent)
	case afterKey:
		c.write(" ")
	}
	if !isBlock {
		c.write(scalar(token) + "\n")
	}
	if !isCollection {
		return nil
	}
	return c.members(opening, indent)
}

func (c converter) members(opening json.Delim, indent string) error {
	for first := true; c.in.More(); first = false {
		if !first {
			c.write(indent)
		}
		if opening == '{' {
			key, err := c.in.Token()
			if err != nil {
				return err
			}
			c.write(scalar(key) + ":")
		} else {
			c.write("- ")
		}
		if err := c.value(indent+"  ", opening == '{'); err != nil {
			return err
		}
	}
	_, err := c.in.Token()
	return err
}

func (c converter) write(text string) {
	_, _ = c.out.WriteString(text) // Flush returns the first error.
}

var (
	plainWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._/-]*$`)
	// YAML 1.1, which kubectl and PyYAML read, takes these for booleans and null.
	keyword = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// scalar spells a token that fits on a line; an opening delimiter stands for an empty collection.
func scalar(token json.Token) string {
	switch token {
	case nil:
		return "null"
	case json.Delim('{'):
		return "{}"
	case json.Delim('['):
		return "[]"
	}
	text, isString := token.(string)
	if !isString {
		return fmt.Sprint(token)
	}
	if plainWord.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	// Every escape that Go writes for valid UTF-8 means the same in YAML.
	return strconv.Quote(text)
}
