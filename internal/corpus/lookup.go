package corpus

// A Lookup finds chunks by their marks. A mark is an exact string under which the index files a chunk, such as
// the name of a function that it defines. Unlike a word, it is not analysed, and it does not count in a keyword search.
type Lookup struct {
	// A chunk is found if it has any of Needed. Its score is the sum of the weights of all its marks in both lists.
	Needed, Preferred []Mark
}

// Mark is a mark to look for, and what it is worth.
type Mark struct {
	Term   string
	Weight int
}
