package cli

import (
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"auditor/internal/testenv/testtools"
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

func TestASmallHeapMayGrowUntilItIsNoLongerSmall(t *testing.T) {
	const mib = 1 << 20
	p := pace{percent: 25, smallHeap: 32 * mib}
	for live, want := range map[uint64]int{0: 700, 4 * mib: 700, 16 * mib: 100, 30 * mib: 25, 900 * mib: 25} {
		if got := p.percentAt(live); got != want {
			t.Errorf("with %d MiB live, the heap may grow by %d%%, want %d%%", live/mib, got, want)
		}
	}
}

func TestThePaceFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Cleanup(func() { tuneCollector(dumpPace) })
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	const small = 256 << 20
	runtime.GC()
	if tuneCollector(pace{percent: 25, smallHeap: small}); percent() <= 25 {
		t.Fatalf("a small heap may grow by only %d%%", percent())
	}
	large := make([]byte, small)
	testtools.Eventually(t, func() error {
		if runtime.GC(); percent() != 25 {
			return fmt.Errorf("a large heap may grow by %d%%", percent())
		}
		return nil
	})
	runtime.KeepAlive(large)
}
