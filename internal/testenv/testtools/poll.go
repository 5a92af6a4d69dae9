package testtools

import (
	"fmt"
	"testing"
	"time"
)

// Patience is how long a wait may last. It is sized for a loaded machine; a passing test never uses it up.
const Patience = 3 * time.Minute

// Poll calls check until it returns nil, and gives up with check's last error once the timeout has passed.
func Poll(timeout time.Duration, check func() error) error {
	deadline := time.Now().Add(timeout)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := check()
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("still after %s: %w", timeout, err)
		}
		time.Sleep(pause)
	}
}

// Eventually fails the test unless check returns nil within [Patience].
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	if err := Poll(Patience, check); err != nil {
		t.Fatal(err)
	}
}
