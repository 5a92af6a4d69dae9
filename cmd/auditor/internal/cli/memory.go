package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// pace says when Go's own garbage collector runs: once the heap has grown by a percentage, but not while it is small.
type pace struct {
	percent   int
	smallHeap uint64
}

var (
	// A cluster is read with little garbage, so collecting often is cheap, and saves memory. The API server may need the CPU.
	clusterPace = pace{percent: 30, smallHeap: 36 << 20}
	// Work on a dump or a digest makes more, and decoding a dump far more.
	filePace, dumpPace = pace{percent: 35}, pace{percent: 100}
)

var collector struct {
	sync.Mutex
	pace
}

// tuneCollector sets the pace, unless the user has.
func tuneCollector(p pace) {
	if os.Getenv("GOGC") != "" {
		return
	}
	collector.Lock()
	first := collector.pace == pace{}
	collector.pace = p
	collector.Unlock()
	applyPace(first)
}

// applyPace sets the percentage for the heap as it is now, and if asked, again after every collection.
func applyPace(repeat bool) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	collector.Lock()
	defer collector.Unlock()
	debug.SetGCPercent(collector.percentAt(live[0].Value.Uint64()))
	if repeat {
		runtime.AddCleanup(new(*int), applyPace, true)
	}
}

func (p pace) percentAt(live uint64) int {
	const leastHeap = 4 << 20                                            // Go scales this by the percentage too.
	return max(p.percent, int(100*p.smallHeap/max(live, leastHeap))-100) //nolint:gosec // It is at most 800.
}

// limitMemory has Go's collector work harder near the container's limit, where the kernel would otherwise kill the
// process. GOMEMLIMIT wins, and a limit that cannot be read is none.
func limitMemory(containerLimit memlimit.Provider) {
	// The rest is for what Go does not count, such as the binary's own pages and a credential plugin.
	_, _ = memlimit.Set(memlimit.WithProvider(containerLimit), memlimit.WithRatio(0.9))
}
