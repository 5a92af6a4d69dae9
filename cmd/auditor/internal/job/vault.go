package job

import (
	"context"

	"auditor/sinks"
)

// Vault keeps the pruner's backups in a store.
type Vault struct{ sinks.Store }

// Read returns a key's content.
func (v Vault) Read(ctx context.Context, key string) ([]byte, error) {
	data, _, err := v.Get(ctx, key)
	return data, err
}

// Write replaces a key's content.
func (v Vault) Write(ctx context.Context, key string, data []byte) error {
	return v.Put(ctx, key, data, sinks.AnyVersion)
}
