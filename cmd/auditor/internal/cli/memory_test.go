package cli

import (
	"io/fs"
	"runtime/debug"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestTheRuntimeLearnsTheContainersLimit(t *testing.T) {
	const gib, earlier = 1 << 30, 50 << 30
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for _, test := range []struct {
		name, variable string
		container      memlimit.Provider
		want           int64
	}{
		{"a limit", "", memlimit.Limit(10 * gib), 9 * gib},
		{"the user's own", "50GiB", memlimit.Limit(10 * gib), earlier},
		{"no cgroup", "", func() (uint64, error) { return 0, fs.ErrNotExist }, earlier},
	} {
		t.Setenv("GOMEMLIMIT", test.variable)
		debug.SetMemoryLimit(earlier)
		limitMemory(test.container)
		if got := debug.SetMemoryLimit(-1); got != test.want {
			t.Errorf("%s: the limit is %d, want %d", test.name, got, test.want)
		}
	}
}
