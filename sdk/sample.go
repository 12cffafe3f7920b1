package sdk

import (
	"encoding/base64"
	"math"
)

const (
	// sampleSize is how many of a vector's numbers a sample has.
	sampleSize = 256
	// minCosine is how alike two samples of one model must be. It allows for another precision or other hardware.
	minCosine = 0.9
)

// SampleOf returns the [Model.Sample] for a vector: its first 256 numbers, scaled to signed bytes, in base64.
func SampleOf(vector []float32) string {
	vector = vector[:min(len(vector), sampleSize)]
	var largest float64
	for _, x := range vector {
		largest = max(largest, math.Abs(float64(x)))
	}
	if largest == 0 {
		return ""
	}
	sample := make([]byte, len(vector))
	for i, x := range vector {
		sample[i] = byte(int8(math.Round(float64(x) / largest * math.MaxInt8)))
	}
	return base64.StdEncoding.EncodeToString(sample)
}

// SamplesAgree reports whether two samples may come from the same model. An empty sample agrees with any other.
func SamplesAgree(first, second string) bool {
	if first == "" || second == "" || first == second {
		return true
	}
	a, errA := base64.StdEncoding.DecodeString(first)
	b, errB := base64.StdEncoding.DecodeString(second)
	if errA != nil || errB != nil || len(a) != len(b) {
		return false
	}
	var product, squaresA, squaresB float64
	for i := range a {
		x := float64(int8(a[i]))
		y := float64(int8(b[i]))
		product += x * y
		squaresA += x * x
		squaresB += y * y
	}
	return product >= minCosine*math.Sqrt(squaresA*squaresB)
}
