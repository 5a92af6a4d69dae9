package cli

import "github.com/KimMachineGun/automemlimit/memlimit"

// limitMemory has Go's collector work harder near the container's limit, where the kernel would otherwise kill the
// process. GOMEMLIMIT wins, and a limit that cannot be read is none.
func limitMemory(containerLimit memlimit.Provider) {
	// The rest is for what Go does not count, such as the binary's own pages and a credential plugin.
	_, _ = memlimit.Set(memlimit.WithProvider(containerLimit), memlimit.WithRatio(0.9))
}
