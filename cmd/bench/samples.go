package main

import (
	"slices"
	"time"
)

func median(samples []float64) float64 { return percentile(samples, 50) }

func percentile(samples []float64, percent int) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)*percent/100]
}

func mean(samples []float64) float64 {
	var sum float64
	for _, sample := range samples {
		sum += sample
	}
	return sum / float64(len(samples))
}

// indicator returns 1 for true and 0 for false, so that the [mean] of many is the share that is true.
func indicator(isTrue bool) float64 {
	if isTrue {
		return 1
	}
	return 0
}

// evenSample returns at most count items, taken at equal steps.
func evenSample[T any](items []T, count int) []T {
	sample := make([]T, min(count, len(items)))
	for i := range sample {
		sample[i] = items[i*len(items)/len(sample)]
	}
	return sample
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
