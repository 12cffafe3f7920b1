package tokenizer

import "container/heap"

// merge is what a pair of tokens becomes. Pairs of a lower rank are merged first.
type merge struct{ rank, id int32 }

// merger holds the tokens so far, and the buffers in which one word is merged.
type merger struct {
	*byteLevel
	tokens  []Token
	symbols []symbol
	queue   pairQueue
}

// symbol is a token of a word being merged, in a linked list. Its id is noToken once it has joined the one before.
type symbol struct {
	id             int32
	start, end     int
	previous, next int
}

// addWord adds the tokens of a word that starts at the given offset. The queue keeps a word of a million letters from
// costing the square of that.
func (m *merger) addWord(word string, offset int) {
	m.symbols = m.symbols[:0]
	for i := range len(word) {
		id := m.byteIDs[word[i]]
		if id == noToken {
			continue
		}
		n := len(m.symbols)
		m.symbols = append(m.symbols, symbol{id: id, start: i, end: i + 1, previous: n - 1, next: n + 1})
	}
	for i := range m.symbols {
		m.offer(i)
	}
	for len(m.queue) > 0 {
		m.apply(heap.Pop(&m.queue).(pair))
	}
	for i := 0; i < len(m.symbols); i = m.symbols[i].next {
		s := m.symbols[i]
		m.tokens = append(m.tokens, Token{Start: offset + s.start, End: offset + s.end, ID: s.id, Joined: i > 0})
	}
}

// mergeAt returns what a symbol and the next one would become.
func (m *merger) mergeAt(left int) (merge, bool) {
	if left < 0 || m.symbols[left].next == len(m.symbols) {
		return merge{}, false
	}
	s := m.symbols[left]
	result, found := m.merges[[2]int32{s.id, m.symbols[s.next].id}]
	return result, found
}

func (m *merger) offer(left int) {
	result, found := m.mergeAt(left)
	if found {
		heap.Push(&m.queue, pair{result, left})
	}
}

// apply merges a pair, unless an earlier merge has taken either half.
func (m *merger) apply(p pair) {
	current, found := m.mergeAt(p.left)
	if !found || current.id != p.id {
		return
	}
	left := &m.symbols[p.left]
	right := &m.symbols[left.next]
	left.id = p.id
	left.end = right.end
	left.next = right.next
	right.id = noToken
	if left.next < len(m.symbols) {
		m.symbols[left.next].previous = p.left
	}
	m.offer(left.previous)
	m.offer(p.left)
}

// pair is a merge that can be made at a symbol.
type pair struct {
	merge
	left int
}

// pairQueue is a heap with the lowest rank on top, and of equal ranks the leftmost.
type pairQueue []pair

func (q pairQueue) Len() int      { return len(q) }
func (q pairQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *pairQueue) Push(p any)   { *q = append(*q, p.(pair)) }

func (q pairQueue) Less(i, j int) bool {
	if q[i].rank != q[j].rank {
		return q[i].rank < q[j].rank
	}
	return q[i].left < q[j].left
}

func (q *pairQueue) Pop() any {
	last := len(*q) - 1
	p := (*q)[last]
	*q = (*q)[:last]
	return p
}
