package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is the size below which collecting costs more than it frees.
	heapFloor = 32 << 20
	// leastRoom is how much a heap may always grow between two collections.
	leastRoom = 24 << 20
	// largeHeap is the size from which a collection takes too long to make more of them than Go would.
	largeHeap = 128 << 20
	// Go's own floor and growth, both of which the percentage scales.
	goHeapFloor = 4 << 20
	goGCPercent = 100
)

// spareSmallHeap puts off each collection until the heap reaches heapFloor. A middling heap,
// as large manifests make, may grow by half, and a large one is collected as usual. The user's own
// settings win.
//
// By BenchmarkSmallHeap, a plan with no changes then takes 124 ms of CPU time and not 138
// for one resource, and 395 and not 424 for 1,000.
func spareSmallHeap() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		paceCollector(0)
	}
}

func paceCollector(live uint64) {
	debug.SetGCPercent(gcPercent(live))
	// The next collection finds this garbage. A pointer is never batched with other objects.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		paceCollector(sample[0].Value.Uint64())
	}, struct{}{})
}

// gcPercent returns how much a heap with so many live bytes may grow.
func gcPercent(live uint64) int {
	if live >= largeHeap {
		return goGCPercent
	}
	live = max(live, 1<<20)
	goal := max(heapFloor, live+leastRoom, live+live/2)
	return min(int(100*goal/live)-100, goGCPercent*heapFloor/goHeapFloor)
}
