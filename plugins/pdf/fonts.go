package pdf

import (
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/lazyregexp"
	"github.com/anole/anole/plugins/internal/symbol"
	"github.com/anole/anole/plugins/pdf/internal/layout"
)

// These are bits of a font's flags.
const (
	italicFlag    = 1 << 6
	forceBoldFlag = 1 << 18
)

// A font's name tells more about its face than its flags do, which many programs leave out. The short names, such as
// cmbx, are TeX's.
var (
	boldName = lazyregexp.New(`bold|black|heavy|demi|medi($|ital)|[-,]bd?(it?)?$` +
		`|^(cm|sf|ec)(ss)?bx|^cmb\d|^linlibertine.b`)
	italicName = lazyregexp.New(`ital|obli|[-,](bd?)?it?$|^(cm|sf|ec)(bx)?(ti|sl)\d`)
	mathName   = lazyregexp.New(`math|^(cm|tx|px|lm)(mi|sy|ex|bsy)|^ms[ab]m` +
		`|^eu[frs][mb]|^rsfs|^stmary|^wasy|^xy|^line\d`)
)

type font struct {
	// name is empty for a Type 3 font, whose glyphs the file draws itself.
	name  string
	style layout.Style
	// hasSigns says that the font is one of symbols or of mathematics, and not of letters.
	hasSigns bool
	isSymbol bool
	// hasLargeSigns says that it is TeX's font of sums, integrals and tall brackets.
	hasLargeSigns bool
	// hasMathSigns says that it is TeX's font of other symbols.
	hasMathSigns bool
	// isDingbats says that it has none of Latin-1, not even the ° and × that Symbol has.
	isDingbats bool
	// isOpenSymbol marks the font in which LibreOffice draws any symbol font, using the codes of the original.
	isOpenSymbol bool
}

func (p *pageReader) fontOf(object handle) font {
	address := p.call("FPDFTextObj_GetFont", object)
	f, isKnown := p.fonts[address]
	if isKnown {
		return f
	}
	f.name = p.narrowText("FPDFFont_GetBaseFontName", address)
	// A subset of a font is named as in ABCDEF+Times-Bold.
	name := strings.ToLower(f.name[strings.IndexByte(f.name, '+')+1:])
	flags := max(p.call("FPDFFont_GetFlags", address), 0)
	// PDFium only guesses the weight from the width of a stem. So the weight counts only for a name that says nothing,
	// such as F1.
	isHeavy := len(name) <= 4 && p.call("FPDFFont_GetWeight", address) >= 600
	f.style.Bold = boldName().MatchString(name) || flags&forceBoldFlag != 0 || isHeavy
	f.style.Italic = italicName().MatchString(name) || flags&italicFlag != 0
	f.style.Math = mathName().MatchString(name)
	f.isSymbol = symbol.IsFont(f.name)
	f.hasSigns = f.isSymbol || f.style.Math
	f.hasLargeSigns = strings.HasPrefix(name, "cmex") || strings.Contains(name, "mathextension")
	f.hasMathSigns = strings.HasPrefix(name, "cmsy") || strings.Contains(name, "mathsymbols")
	f.isDingbats = f.isSymbol && !strings.Contains(name, "symbol")
	f.isOpenSymbol = strings.HasPrefix(name, "opensymbol")
	p.fonts[address] = f
	return f
}

// largeSigns are the characters at the first codes of TeX's font of large signs, whose glyphs have names that PDFium
// does not know. A space stands for a part of a bracket that is built of several.
var largeSigns = []rune(`()[]⌊⌋⌈⌉{}⟨⟩|‖/\` + `()()[]⌊⌋⌈⌉{}⟨⟩/\` + `()[]⌊⌋⌈⌉{}⟨⟩/\/\` + `()[]    {}      ` +
	`    ⟨⟩⊔⊔∮∮⊙⊙⊕⊕⊗⊗` + `∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁` + `∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}` + `√√√√√` + `           `)

// mathSigns are those of TeX's font of symbols whose names PDFium does not know either.
var mathSigns = map[rune]rune{
	'0': '′', '3': '∋', '4': '△', '6': '\u0338', '7': 0, '<': 'ℜ', '=': 'ℑ', '>': '⊤', '`': '⊢', 'a': '⊣', 'b': '⌊',
	'c': '⌋', 'd': '⌈', 'e': '⌉', 'h': '⟨', 'i': '⟩', 'k': '‖', 'q': '∐', 't': '⊔', 'u': '⊓',
}

// textSigns are the characters at the first codes of TeX's text fonts: accents, quotes, dashes and ligatures.
var textSigns = []rune("`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—\x00\x00ıȷﬀﬁﬂﬃﬄ")

// commonSymbolCodes are the codes that text far more often has from Symbol, as ± ≤ ° μ and Ω, than from Wingdings.
const commonSymbolCodes = "-DWabgm\u00a3\u00b0\u00b1\u00b3\u00b4\u00b8\u00b9\u00bb"

// character returns what a reader sees for a character that PDFium gave, or 0 for nothing.
// If the font has no Unicode mapping for it, PDFium gave the glyph's code.
func (f font) character(r rune, isUnmapped bool) rune {
	// Unicode mappings put the codes of a symbol font in the private use area, from this offset on.
	const symbolArea = 0xf000
	isLatinLetter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
	var seen string
	switch {
	case f.hasLargeSigns && isUnmapped:
		if r < 0 || int(r) >= len(largeSigns) || largeSigns[r] == ' ' {
			return 0
		}
		return largeSigns[r]
	case f.hasMathSigns && isUnmapped:
		sign, isKnown := mathSigns[r]
		if !isKnown {
			return r
		}
		return sign
	case f.name == "" && isUnmapped && r >= 0 && int(r) < len(textSigns):
		return textSigns[r]
	case f.isSymbol && (isUnmapped || isLatinLetter || f.isDingbats && r <= unicode.MaxLatin1):
		// No symbol font has Latin letters, whatever its mapping says.
		seen, _ = symbol.Text(f.name, string(r))
	case r >= symbolArea && r <= symbolArea+0xff && f.isSymbol:
		seen, _ = symbol.Private(f.name, string(r))
	case f.isOpenSymbol && strings.ContainsRune(commonSymbolCodes, r-symbolArea):
		seen, _ = symbol.Private("Symbol", string(r))
	default:
		return r
	}
	return chars.First(seen)
}
