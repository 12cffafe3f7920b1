// Package eval measures how well searches answer labelled questions. It is a
// client of the engine like any other, so it measures what users get.
//
// Read questions with [ReadQuestions] or [ReadBEIR], make a [Set] of them with [Against] or [Ingest],
// and call [Set.Measure].
package eval

import (
	"maps"
	"math"
	"slices"
)

// Depth is the number of documents of a ranking that are judged.
const Depth = 10

// Metrics are those of trec_eval, by document.
type Metrics struct {
	NDCG     float64 `json:"ndcg_at_10"`
	Recall1  float64 `json:"recall_at_1"`
	Recall3  float64 `json:"recall_at_3"`
	Recall5  float64 `json:"recall_at_5"`
	Recall10 float64 `json:"recall_at_10"`
	MRR      float64 `json:"mrr"`
	// Success5 is the share of questions with a right document among the first five.
	Success5 float64 `json:"success_at_5"`
}

// Mean scores one ranking of distinct documents for each question, and averages
// over the questions that have an answer.
func Mean(questions []Question, rankings [][]string) Metrics {
	var sum Metrics
	count := 0
	for i, q := range questions {
		if len(q.Grades) > 0 {
			sum.add(score(q.Grades, rankings[i]), 1)
			count++
		}
	}
	var mean Metrics
	mean.add(sum, 1/float64(max(count, 1)))
	return mean
}

func (m *Metrics) add(other Metrics, weight float64) {
	m.NDCG += weight * other.NDCG
	m.Recall1 += weight * other.Recall1
	m.Recall3 += weight * other.Recall3
	m.Recall5 += weight * other.Recall5
	m.Recall10 += weight * other.Recall10
	m.MRR += weight * other.MRR
	m.Success5 += weight * other.Success5
}

func score(grades map[string]int, ranking []string) Metrics {
	found := make([]int, min(len(ranking), Depth))
	for i := range found {
		found[i] = grades[ranking[i]]
	}
	recall := func(k int) float64 {
		right := 0
		for _, grade := range found[:min(k, len(found))] {
			right += min(grade, 1)
		}
		return float64(right) / float64(len(grades))
	}
	ideal := slices.Sorted(maps.Values(grades))
	slices.Reverse(ideal)
	m := Metrics{
		NDCG:     gain(found) / gain(ideal),
		Recall1:  recall(1),
		Recall3:  recall(3),
		Recall5:  recall(5),
		Recall10: recall(10),
	}
	rank := firstRight(grades, ranking)
	if rank > 0 {
		m.MRR = 1 / float64(rank)
	}
	if m.Recall5 > 0 {
		m.Success5 = 1
	}
	return m
}

// gain is the discounted cumulative gain, linear in the grade.
func gain(grades []int) (sum float64) {
	for i, grade := range grades[:min(len(grades), Depth)] {
		sum += float64(grade) / math.Log2(float64(i+2))
	}
	return sum
}

// firstRight returns the rank of the first right document, or 0 if there is none within [Depth].
func firstRight(grades map[string]int, ranking []string) int {
	judged := ranking[:min(len(ranking), Depth)]
	return 1 + slices.IndexFunc(judged, func(doc string) bool { return grades[doc] > 0 })
}

// AUC is the chance that a score from high exceeds one from low. A tie counts half.
func AUC(high, low []float64) float64 {
	var wins float64
	for _, h := range high {
		for _, l := range low {
			if h > l {
				wins++
			} else if h == l {
				wins += 0.5
			}
		}
	}
	return wins / float64(len(high)*len(low))
}
