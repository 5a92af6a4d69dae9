package sinks

import (
	"fmt"
	"io/fs"
	"strings"
	"unicode"
)

const (
	// maxKey leaves room for a prefix within S3's 1,024 bytes.
	maxKey = 768
	// maxSegment is the longest file name.
	maxSegment = 255
	// reservedPrefix begins the names of a store's own files.
	reservedPrefix = ".auditor"
)

// checkKey holds every store to the same keys, so that data can move between them.
func checkKey(key string) error {
	if fault := keyFault(key); fault != "" {
		return fmt.Errorf("invalid key %.100q: %s", key, fault)
	}
	return nil
}

func keyFault(key string) string {
	switch {
	case len(key) > maxKey:
		return fmt.Sprintf("it is longer than %d bytes", maxKey)
	case key == "." || !fs.ValidPath(key):
		return `it must be a relative UTF-8 path with no empty, "." or ".." part`
	case strings.ContainsFunc(key, func(r rune) bool { return r == '\\' || !unicode.IsPrint(r) }):
		return "it holds a backslash or an unprintable character"
	}
	for segment := range strings.SplitSeq(key, "/") {
		if len(segment) > maxSegment {
			return fmt.Sprintf("a part of it is longer than %d bytes", maxSegment)
		}
		if strings.HasPrefix(segment, reservedPrefix) {
			return fmt.Sprintf("names that begin with %q are reserved", reservedPrefix)
		}
	}
	return ""
}

// canMatch reports whether any valid key could begin with prefix.
func canMatch(prefix string) bool {
	return keyFault(prefix) == "" || keyFault(prefix+"x") == ""
}
