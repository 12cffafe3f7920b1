package sdk

// Expander gives a query other wordings, which are searched beside it by keyword and by vector.
type Expander struct {
	Info

	// Expand returns the alternatives to a query, and none if it has nothing to add.
	Expand func(settings Settings, query string) ([]Alternative, error) `json:"-"`
}

// Alternative is a whole query that asks the same in other words.
type Alternative struct {
	Query string `json:"query"`
	// Weight scales the scores of this query's hits. It is above 0 and at most 1, the weight of the user's own query.
	Weight float64 `json:"weight"`
}
