// Package fusion merges keyword and vector search into one ranking, with scores from 0 to 1 that mean the same from
// one query to the next. It knows nothing of how either search is done, so every backend ranks alike.
//
// # How a score is made
//
// Take a question in plain words, and its best chunk among 5,000. The quoted names are those that --explain prints.
//
//  1. Keywords. The chunk's BM25 is 0.50 of the most that the query could score ("keyword"), and that of the text
//     around it is 0.30 ("keyword_context"). Each counts half, so the keyword signal is 0.40. That is multiplied
//     by a scale, which is 1 here. It is higher for a long query, since no chunk has all its words, and lower for one
//     of everyday words alone.
//  2. Vectors. The chunk's "cosine" with the query is 0.55, while unrelated text has 0.10 ("baseline"). On a scale
//     from the baseline to 1, the "vector" signal is (0.55 − 0.10) / (1 − 0.10) = 0.50.
//  3. Mix. The "keyword_weight" is 0.45, and would be up to 0.70 for names, numbers, typos, or a query that no
//     chunk is near. That gives 0.45 × 0.40 + 0.55 × 0.50 = 0.455.
//  4. Feedback. A chunk gains or loses up to 14% of the best mix, by how much it resembles the first hits. This one
//     resembles them most, so its "feedback" is 0.064 and its "relevance" is 0.519.
//  5. Calibration. A logistic curve gives one half at the "midpoint". That is 0.38 here, and is lower for a smaller
//     database or an exact match of a name (midpoint.go). So the score is
//     1 / (1 + exp(−(0.519 − 0.38) / 0.09)) = 0.82.
//
// Two things can still change that. If the query had a typo, or has only stop words, the score is kept under a
// ceiling. And a quoted phrase, which usually just filters the hits, can raise a score: if the query is long or no good
// hit has the phrase, the other hits stay, and those with it have their odds doubled, up to the best score (phrase.go).
//
// score.go has these steps in order, apart from the fourth in feedback.go, and tuning.go has their constants. [Rank]
// gathers the candidates and scores them. Package bm25 has the formula and the scale of the first step, and the
// ceilings.
//
// The other files are for special cases: coverage.go for chunks that have no vector yet, pixels.go for pictures,
// and spread.go for hits that repeat each other.
package fusion
