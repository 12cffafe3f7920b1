package hash

import (
	"iter"
	"unicode"

	"github.com/anole/anole/plugins/internal/script"
)

// The constants of FNV-1a, which is applied here to characters, not bytes.
const (
	fnvOffset uint64 = 14695981039346656037
	fnvPrime  uint64 = 1099511628211
)

func extend(h uint64, r rune) uint64 { return (h ^ uint64(r)) * fnvPrime }

// finish spreads FNV's weak low bits, from which the sign and the dimension come.
func finish(h uint64) uint64 {
	h = (h ^ h>>32) * 0x9E3779B97F4A7C15
	return h ^ h>>32
}

func hashString(s string) uint64 {
	h := fnvOffset
	for _, r := range s {
		h = extend(h, r)
	}
	return finish(h)
}

// words yields the hash of each case-folded word. In Chinese, Japanese and
// Korean each pair of neighbouring characters is a word, as is a lone one.
func words(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var (
			h       = fnvOffset
			pending bool // h holds a word that has not been yielded
			last    rune // the previous character, if it was CJK
		)
		flush := func() bool {
			more := !pending || yield(finish(h))
			h, pending, last = fnvOffset, false, 0
			return more
		}
		for _, r := range text {
			more := true
			switch cjk := script.CJK(r); {
			case cjk && last != 0:
				more = yield(finish(extend(extend(fnvOffset, last), r)))
				pending, last = false, r
			case cjk:
				more = flush()
				h, pending, last = extend(h, r), true, r
			case inWord(r):
				if last != 0 {
					more = flush()
				}
				h, pending = extend(h, unicode.ToLower(unicode.ToUpper(r))), true
			default:
				more = flush()
			}
			if !more {
				return
			}
		}
		flush()
	}
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Mn, unicode.Mc)
}
