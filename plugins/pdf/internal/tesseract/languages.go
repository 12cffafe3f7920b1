package tesseract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/abadojack/whatlanggo"
)

const english = "eng"

// scriptPacks lists, for each script that tesseract can detect, the packs that read it, the most widely used first.
// Latin is left out, because a page's first reading already uses it.
var scriptPacks = map[string][]string{
	"Han":        {"chi_sim", "chi_tra", "jpn"},
	"Japanese":   {"jpn", "chi_sim", "chi_tra"},
	"Katakana":   {"jpn"},
	"Hiragana":   {"jpn"},
	"Korean":     {"kor"},
	"Hangul":     {"kor"},
	"Cyrillic":   {"rus", "ukr", "srp", "kaz", "bul", "bel", "mkd"},
	"Arabic":     {"ara", "fas", "urd"},
	"Hebrew":     {"heb", "yid"},
	"Greek":      {"ell", "grc"},
	"Thai":       {"tha", "lao"},
	"Devanagari": {"hin", "mar", "nep", "san"},
	"Bengali":    {"ben", "asm"},
	"Tamil":      {"tam"},
	"Telugu":     {"tel"},
	"Kannada":    {"kan"},
	"Malayalam":  {"mal"},
	"Fraktur":    {"deu_latf", "frk"},
}

// commonScripts has a pack for each of the scripts that are tried together when a page's own is not known.
var commonScripts = []string{"chi_sim", "jpn", "kor", "rus", "ara", "ell", "heb"}

// packNames has the packs that are not named as the detector names their language.
var packNames = map[string]string{
	"arb": "ara", "azj": "aze", "nno": "nor", "nob": "nor", "pes": "fas", "tgl": "fil", "ydd": "yid",
}

// isLanguage tells a pack for a language from those for orientation, formulas, digits and whole scripts.
// One for vertical writing is loaded by that of its language.
func isLanguage(pack string) bool {
	isScript := strings.Contains(pack, "/") || pack != strings.ToLower(pack)
	isOther := slices.Contains([]string{orientationPack, "equ", "snum"}, pack)
	return !isScript && !isOther && !strings.HasSuffix(pack, "_vert")
}

// packFor returns the name of the pack for the language of a text, which may have been read in another.
func packFor(text string) string {
	code := whatlanggo.DetectLang(text).Iso6393()
	return cmp.Or(packNames[code], code)
}
