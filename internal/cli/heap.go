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
	// Go's own floor and growth, both of which the percentage scales.
	goHeapFloor = 4 << 20
	goGCPercent = 100
)

// spareSmallHeap puts off each collection until the heap reaches heapFloor. A larger
// heap is collected as usual, so a large stack takes no more memory. The user's own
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

// gcPercent returns the growth that takes a heap with so many live bytes to the floor.
func gcPercent(live uint64) int {
	toFloor := int(100*heapFloor/max(live, 1<<20)) - 100
	return min(max(toFloor, goGCPercent), goGCPercent*heapFloor/goHeapFloor)
}
