package sinks

import (
	"bytes"
	"context"
	"io"
)

// Streamer is a [Store] that need not hold a value in memory, as those of [OpenStore] are.
// A retry calls read or write again, from the start, and an error of theirs ends the operation.
type Streamer interface {
	Store
	// GetStream is Get, with the content handed to read.
	GetStream(ctx context.Context, key string, read func(io.Reader) error) (Version, error)
	// PutStream is Put, with the content taken from write.
	PutStream(ctx context.Context, key string, write func(io.Writer) error, expect Version) error
}

// Streaming returns the store itself if it streams, and otherwise one that buffers each value for it.
func Streaming(store Store) Streamer {
	if streamer, ok := store.(Streamer); ok {
		return streamer
	}
	return buffered{store}
}

type buffered struct{ Store }

func (b buffered) GetStream(ctx context.Context, key string, read func(io.Reader) error) (Version, error) {
	data, version, err := b.Get(ctx, key)
	if err != nil {
		return "", err
	}
	return version, read(bytes.NewReader(data))
}

func (b buffered) PutStream(ctx context.Context, key string, write func(io.Writer) error, expect Version) error {
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return err
	}
	return b.Put(ctx, key, data.Bytes(), expect)
}

func getWhole(ctx context.Context, store Streamer, key string) (data []byte, version Version, err error) {
	version, err = store.GetStream(ctx, key, func(content io.Reader) (err error) {
		data, err = io.ReadAll(content)
		return err
	})
	if err != nil {
		return nil, "", err
	}
	return data, version, nil
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// watchedReader keeps a failure of the store apart from whatever its reader makes of it.
type watchedReader struct {
	io.Reader
	failure error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && err != io.EOF {
		w.failure = err
	}
	return n, err
}

// readThrough hands content to read, and then reads what that left, since checksums come last.
func readThrough(content io.Reader, read func(io.Reader) error) (failure, verdict error) {
	watched := &watchedReader{Reader: content}
	verdict = read(watched)
	_, _ = io.Copy(io.Discard, watched) // Its error is the failure.
	return watched.failure, verdict
}
