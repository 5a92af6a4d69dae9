package sinks

import (
	"context"
	"io"
)

// ReadOnly wraps a store for a dry run: reads go through, and writes succeed but change nothing.
func ReadOnly(store Store) Store { return readOnly{store} }

// readOnly does not embed its store, so a method added to [Store] cannot slip through unwrapped.
type readOnly struct{ store Store }

func (r readOnly) Get(ctx context.Context, key string) ([]byte, Version, error) {
	return r.store.Get(ctx, key)
}

func (r readOnly) GetStream(ctx context.Context, key string, read func(io.Reader) error) (Version, error) {
	return Streaming(r.store).GetStream(ctx, key, read)
}

func (readOnly) PutStream(_ context.Context, key string, _ func(io.Writer) error, _ Version) error {
	return checkKey(key)
}

func (r readOnly) List(ctx context.Context, prefix string) ([]string, error) {
	return r.store.List(ctx, prefix)
}

func (readOnly) Put(_ context.Context, key string, _ []byte, _ Version) error { return checkKey(key) }

func (readOnly) Delete(_ context.Context, key string) error { return checkKey(key) }

func (r readOnly) holdsBackups() bool { return HoldsBackups(r.store) }
