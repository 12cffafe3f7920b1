package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// A rule is a pattern that is tried only where one of its starts occurs, in any case. As Wasm, a regular expression
// that is tried everywhere would take longer than all the rest of an ingest.
type rule struct {
	starts  []string
	pattern *regexp.Regexp
	// inWord lets it start in the middle of a word, as "password" does in dbPassword.
	inWord bool
	// isReal, if set, tells a secret from a word that stands for one.
	isReal func(string) bool
}

func newRule(starts, pattern string) rule {
	return rule{starts: strings.Fields(starts), pattern: regexp.MustCompile(`^(?:` + pattern + `)`)}
}

// These are how the names of secrets end.
const (
	passwordNames = `password|passwd|passwort|passphrase|pwd`
	tokenNames    = `secret|token|key`
)

// inElement is what follows the name in an XML element's opening tag.
const inElement = `>(?P<secret>[^\s<>][^<>\n]*)</`

// assigned is what follows the name of a setting, in the syntax of most files and of a table's row.
const assigned = `["'*]{0,2}[ \t]*(?::=|=>|[:=])\*{0,2}[ \t]*` +
	`(?:"(?P<secret>[^"\n]+)"|'(?P<secret>[^'\n]+)'|` + "`(?P<secret>[^`\\n]+)`|"

var rules = sync.OnceValue(func() []rule {
	// A password may be any word, if it ends its line or its field. Otherwise prose follows the colon.
	password := newRule("passw passphrase pwd", `(?i:`+passwordNames+`)`+assigned+
		`(?P<secret>[^\s"']*[^\s"',;])(?:[,;]|[ \t]*(?:\n|\z)| +[|#])|(?P<secret>[^\s"']*[0-9][^\s"',;]*))`)
	password.inWord = true
	password.isReal = isLiteral
	token := newRule("secret token key", `(?i:`+tokenNames+`)`+assigned+`(?P<secret>[\w+/=.~-]{16,}))`)
	token.inWord = true
	token.isReal = isRandom
	passwordTag := newRule("passw passphrase pwd", `(?i:`+passwordNames+`)`+inElement)
	passwordTag.inWord = true
	passwordTag.isReal = isLiteral
	tokenTag := newRule("secret token key", `(?i:`+tokenNames+`)`+inElement)
	tokenTag.inWord = true
	tokenTag.isReal = isRandom
	inURL := newRule("://", `://[^\s/:@]*:(?P<secret>[^\s/]+)@[\w\[]`)
	inURL.inWord = true
	inURL.isReal = isLiteral
	header := newRule("bearer basic", `(?i:bearer|basic) (?P<secret>[\w+/=.~-]{16,})`)
	header.isReal = isRandom
	prefixed := newRule("sk- sk_ rk_ gh github_pat_ glpat- xox xapp- hf_ npm_ pypi- whsec_ shpat_ dop_v1_",
		`(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|hf_|npm_|pypi-|whsec_|shpat_|dop_v1_)`+
			`[\w-]{16,}`)
	prefixed.isReal = hasDigitOrCapital
	return []rule{
		password, token, passwordTag, tokenTag, inURL, header, prefixed,
		newRule("akia asia", `(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
		newRule("aiza", `AIza[\w-]{35}`),
		newRule("sg.", `SG\.[\w-]{20,}\.[\w-]{20,}`),
		newRule("eyj", `eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`),
		newRule("hooks.slack.com", `hooks\.slack\.com/services/(?P<secret>[\w/]+)`),
		newRule("-----begin", `-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----`+
			`(?:(?s:.*?)-----END [A-Z ]*-----|(?:\s*[\w+/=]{16,})+)`),
	}
})

// longestSecret bounds the text that one rule looks at in one place. A private key is the longest.
const longestSecret = 16 << 10

func findSecrets(text string) (found []sdk.Range) {
	found = findInTables(text)
	lower := lowerASCII(text)
	for _, r := range rules() {
		for _, start := range r.starts {
			found = r.appendMatches(found, text, lower, start)
		}
	}
	return found
}

func (r rule) appendMatches(found []sdk.Range, text, lower, start string) []sdk.Range {
	for at := 0; ; {
		distance := strings.Index(lower[at:], start)
		if distance < 0 {
			return found
		}
		at += distance
		var match []int
		if r.inWord || at == 0 || !isLetterOrDigit(text[at-1]) {
			match = r.pattern.FindStringSubmatchIndex(text[at:min(at+longestSecret, len(text))])
		}
		if match == nil {
			at += len(start)
			continue
		}
		secret := secretOf(r.pattern, match)
		secret = sdk.Range{Start: at + secret.Start, End: at + secret.End}
		// The bound on its length may have cut the last character.
		for secret.End < len(text) && !utf8.RuneStart(text[secret.End]) {
			secret.End++
		}
		if r.isReal == nil || r.isReal(text[secret.Start:secret.End]) {
			found = append(found, secret)
		}
		at = secret.End
	}
}

// lowerASCII keeps every offset, which lowering other letters would not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

func isLetterOrDigit(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// placeholder fits what stands for a secret in code or a manual: ${NAME}, <yours>, read() and the like.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\$[{(].*|\$[A-Za-z_]+|\{\{.*|<.*>|%\w+%|\[.*\]|\*+|[\w.]+[(\[].*[)\]]|[=:].*|` +
		`(?i:string|str|none|null|nil|true|false|password))$`)
})

func isLiteral(value string) bool { return !placeholder().MatchString(value) }

// isRandom tells a generated key from a name such as "user_session_key": it is long, and mixes letters with digits.
func isRandom(value string) bool {
	const shortest = 16
	if len(value) < shortest || strings.ContainsAny(value, " \t") || !isLiteral(value) {
		return false
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		if kindOf(value[i]) != kindOf(value[i-1]) && isLetterOrDigit(value[i]) && isLetterOrDigit(value[i-1]) {
			changes++
		}
	}
	// A name in camel case changes twice a word, and has few digits.
	return changes >= 3 && strings.ContainsAny(value, "0123456789") || 2*changes >= len(value)-2
}

// kindOf returns the first character of the class that c is in.
func kindOf(c byte) byte {
	switch {
	case c >= 'a':
		return 'a'
	case c >= 'A':
		return 'A'
	}
	return '0'
}

// hasDigitOrCapital tells a token from a name with the same start, such as hf_hub_download_timeout.
func hasDigitOrCapital(value string) bool {
	return strings.ContainsAny(value, "0123456789") || value != strings.ToLower(value)
}
