package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	defaultGCPercent = 100
	minGCPercent     = 15
	// minHeadroom keeps collections rare while the heap is small.
	minHeadroom = 16 << 20
)

// tuneGC makes the collector run sooner as the heap grows, for the rest of the process. By default the heap
// doubles between collections, which is too much when it holds the text and vectors of a large file. A fixed lower
// percentage would instead slow an ingest of many small files, and a memory limit would need the size in advance.
func tuneGC() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	debug.SetGCPercent(gcPercent(samples[0].Value.Uint64(), samples[1].Value.Uint64()))

	// Nothing refers to this object, so its cleanup runs right after the next collection.
	runtime.AddCleanup(new(*byte), func(struct{}) { tuneGC() }, struct{}{})
}

// gcPercent returns how far a heap of live bytes may grow. A collection's work is to scan the objects that have
// pointers, so the headroom is their size. With a fixed headroom, that work would grow with the square of the number
// of files. Text and vectors cost nothing to scan, and so add little headroom.
func gcPercent(live, scanned uint64) int {
	headroom := max(minHeadroom, scanned)
	return max(minGCPercent, int(defaultGCPercent*headroom/max(headroom, live)))
}
