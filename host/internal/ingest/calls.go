package ingest

// callBytes is about how much a plugin is sent at once. A Wasm plugin's memory grows to many times that, and never
// shrinks.
const callBytes = 1 << 20

// groupBy returns the groups of items that share a key, in the order of each key's first item.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	indexes := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := indexes[key]; !known {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], item)
	}
	return groups
}

// inCalls divides items into calls of at most maxItems and about [callBytes], so that the many parts of one file are
// not all in a plugin's memory at once.
func inCalls[T any](items []T, maxItems int, sizeOf func(T) int) (calls [][]T) {
	for len(items) > 0 {
		count := 0
		for size := 0; count < min(len(items), maxItems) && size < callBytes; count++ {
			size += sizeOf(items[count])
		}
		calls = append(calls, items[:count])
		items = items[count:]
	}
	return calls
}
