// Package sinks holds the places where results go: stores that keep them, and sinks that announce them.
package sinks

import (
	"context"
	"errors"
)

// The errors that a [Store] wraps.
var (
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("changed by another writer")
	// ErrFull means that a disk or a quota has no room for a write, and that deleting keys may make some.
	ErrFull = errors.New("the store is full")
)

// Version identifies one state of a key, for conditional writes.
type Version string

// The conditions of a Put, besides a Version from Get.
const (
	// AnyVersion writes whatever the key holds.
	AnyVersion Version = ""
	// NoVersion writes only if the key does not exist.
	NoVersion Version = "none"
)

// Store keeps bytes under slash-separated keys. It is safe for concurrent use, within and between processes.
// Each call has its own deadline and retries temporary faults itself.
//
// A key is a relative path of printable text, of at most 768 bytes and 255 to a part, with no backslash and no part
// that is empty, ".", ".." or begins with ".auditor". One key must not be a folder of another.
type Store interface {
	// Get returns a key's whole content, or ErrNotFound.
	Get(ctx context.Context, key string) ([]byte, Version, error)
	// Put replaces a key's content atomically and durably, or returns ErrConflict if the key is not at expect.
	Put(ctx context.Context, key string, data []byte, expect Version) error
	// List returns the keys that begin with prefix, sorted.
	List(ctx context.Context, prefix string) ([]string, error)
	// Delete removes a key. A missing key is no error.
	Delete(ctx context.Context, key string) error
}
