package tokenizer

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/maphash"
	"math/bits"
	"strconv"
)

// vocabulary finds pieces by their bytes. It is a few flat arrays, which for
// 250,000 pieces load faster than a map and give the collector nothing to scan.
type vocabulary struct {
	// text has the pieces end to end, and ends has the offset at which each one ends.
	text []byte
	ends []uint32
	// numbers has what the file gives for each piece: WordPiece's id, or
	// Unigram's score.
	numbers []float64
	// longest is the size of the longest piece in bytes.
	longest int
	// slots is a hash table with linear probing. A slot holds a piece's index plus one, or zero if it is free.
	slots []int32
	seed  maphash.Seed
}

func (v *vocabulary) add(piece []byte, number float64) {
	v.text = append(v.text, piece...)
	v.ends = append(v.ends, uint32(len(v.text)))
	v.numbers = append(v.numbers, number)
	v.longest = max(v.longest, len(piece))
}

// index must follow the last add. Of two equal pieces the later one counts.
func (v *vocabulary) index() {
	v.slots = make([]int32, 1<<bits.Len(uint(2*len(v.ends))))
	v.seed = maphash.MakeSeed()
	for i := range v.ends {
		*v.slot(v.piece(i)) = int32(i + 1)
	}
}

func (v *vocabulary) piece(i int) []byte {
	if i == 0 {
		return v.text[:v.ends[0]]
	}
	return v.text[v.ends[i-1]:v.ends[i]]
}

func (v *vocabulary) slot(piece []byte) *int32 {
	for h := maphash.Bytes(v.seed, piece); ; h++ {
		slot := &v.slots[h&uint64(len(v.slots)-1)]
		if *slot == 0 || bytes.Equal(v.piece(int(*slot-1)), piece) {
			return slot
		}
	}
}

// find returns a piece's index, in the order of adding.
func (v *vocabulary) find(piece []byte) (int32, bool) {
	if len(piece) > v.longest {
		return 0, false
	}
	entry := *v.slot(piece)
	return entry - 1, entry != 0
}

var errVocabulary = errors.New("its vocabulary is not made of pieces and numbers")

// UnmarshalJSON reads {"piece": id, ...} or [["piece", score], ...]. In both,
// strings and numbers take turns, and the decoder has checked the syntax.
func (v *vocabulary) UnmarshalJSON(data []byte) error {
	for {
		open := bytes.IndexByte(data, '"')
		if open < 0 {
			return nil
		}
		end := open + 1
		for ; data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		piece := data[open+1 : end]
		if bytes.IndexByte(piece, '\\') >= 0 {
			var unescaped string
			if err := json.Unmarshal(data[open:end+1], &unescaped); err != nil {
				return err
			}
			piece = []byte(unescaped)
		}
		data = bytes.TrimLeft(data[end+1:], ":, \t\r\n")
		size := max(0, bytes.IndexAny(data, ",]}"))
		number, err := strconv.ParseFloat(string(bytes.TrimSpace(data[:size])), 64)
		if err != nil {
			return errVocabulary
		}
		v.add(piece, number)
	}
}
