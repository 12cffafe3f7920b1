package ingest

import "iter"

// callBytes is about how much a plugin is sent at once. A Wasm plugin's memory grows to many times that, and never
// shrinks.
const callBytes = 1 << 20

// groupBy yields the items that share a key, in the order of each key's first item.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) iter.Seq2[K, []T] {
	return func(yield func(K, []T) bool) {
		var keys []K
		groups := map[K][]T{}
		for _, item := range items {
			key := keyOf(item)
			if groups[key] == nil {
				keys = append(keys, key)
			}
			groups[key] = append(groups[key], item)
		}
		for _, key := range keys {
			if !yield(key, groups[key]) {
				return
			}
		}
	}
}

// inCalls divides items into calls of at most maxItems and about [callBytes], so that the many parts of one file are
// not all in a plugin's memory at once.
func inCalls[T any](items []T, maxItems int, sizeOf func(T) int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for len(items) > 0 {
			count := 0
			for size := 0; count < min(len(items), maxItems) && size < callBytes; count++ {
				size += sizeOf(items[count])
			}
			if !yield(items[:count]) {
				return
			}
			items = items[count:]
		}
	}
}
