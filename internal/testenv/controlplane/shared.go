package controlplane

import (
	"os"
	"sync"
	"testing"

	"auditor/internal/testenv/testtools"
)

// Shared is one plane for a package's tests, started by the first that needs it. TestMain calls [Shared.Stop].
type Shared struct {
	Options Options

	once  sync.Once
	dir   string
	plane *Plane
	err   error
}

// Get returns the plane. The test is skipped under -short.
func (s *Shared) Get(t testing.TB) *Plane {
	t.Helper()
	testtools.Path(t, "etcd")
	s.once.Do(func() {
		if s.dir, s.err = os.MkdirTemp("", "control-plane-"); s.err == nil {
			s.plane, s.err = Launch(s.dir, s.Options)
		}
	})
	if s.err != nil {
		t.Fatal(s.err)
	}
	return s.plane
}

// Stop ends the plane, if it was started, and removes its data.
func (s *Shared) Stop() {
	if s.plane != nil {
		s.plane.Stop()
	}
	_ = os.RemoveAll(s.dir) // At worst a temporary folder stays.
}
