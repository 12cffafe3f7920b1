package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/lazyregexp"
	"github.com/anole/anole/sdk"
)

// A rule finds one kind of secret. Its pattern is tried only where one of its prefixes occurs, in any case, because as
// Wasm a regular expression that is tried everywhere would take longer than all the rest of an ingest.
type rule struct {
	// prefixes are in lower case, and separated by spaces.
	prefixes string
	pattern  *regexp.Regexp
	// inWord lets a match start in the middle of a word, as "password" does in dbPassword.
	inWord bool
	// isReal, if set, tells a secret from a placeholder or a name.
	isReal func(string) bool
}

func anchored(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

// The name of a secret ends in one of these words.
const (
	passwordNames = `password|passwd|passwort|passphrase|pwd`
	tokenNames    = `secret|token|key`
)

// inElement is what follows the name in an XML element's opening tag.
const inElement = `>(?P<secret>[^\s<>][^<>\n]*)</`

// assigned matches what follows the name of a setting in most files: a sign such as "=" or ":", and then a value that
// is in quotes or matches the pattern bare.
func assigned(bare string) string {
	const (
		sign   = `["'*]{0,2}[ \t]*(?::=|=>|[:=])\*{0,2}[ \t]*`
		quoted = `"(?P<secret>[^"\n]+)"|'(?P<secret>[^'\n]+)'|` + "`(?P<secret>[^`\\n]+)`"
	)
	return sign + `(?:` + quoted + `|` + bare + `)`
}

// barePassword is a password without quotes. It may be any word that ends its line or its field. Otherwise it must have
// a digit, since prose may follow the colon.
const barePassword = `(?P<secret>[^\s"']*[^\s"',;])(?:[,;]|[ \t]*(?:\n|\z)| +[|#])|(?P<secret>[^\s"']*[0-9][^\s"',;]*)`

const bareToken = `(?P<secret>[\w+/=.~-]{16,})`

var rules = sync.OnceValue(func() []rule {
	const (
		passwordPrefixes = "passw passphrase pwd"
		passwordName     = `(?i:` + passwordNames + `)`
		tokenPrefixes    = "secret token key"
		tokenName        = `(?i:` + tokenNames + `)`
	)
	return []rule{
		{
			prefixes: passwordPrefixes, pattern: anchored(passwordName + assigned(barePassword)),
			inWord: true, isReal: isLiteral,
		},
		{prefixes: tokenPrefixes, pattern: anchored(tokenName + assigned(bareToken)), inWord: true, isReal: isRandom},
		{prefixes: passwordPrefixes, pattern: anchored(passwordName + inElement), inWord: true, isReal: isLiteral},
		{prefixes: tokenPrefixes, pattern: anchored(tokenName + inElement), inWord: true, isReal: isRandom},
		{
			prefixes: "://", pattern: anchored(`://[^\s/:@]*:(?P<secret>[^\s/]+)@[\w\[]`),
			inWord: true, isReal: isLiteral,
		},
		{prefixes: "bearer basic", pattern: anchored(`(?i:bearer|basic) ` + bareToken), isReal: isRandom},
		{
			prefixes: "sk- sk_ rk_ gh github_pat_ glpat- xox xapp- hf_ npm_ pypi- whsec_ shpat_ dop_v1_",
			pattern: anchored(`(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|hf_|npm_|` +
				`pypi-|whsec_|shpat_|dop_v1_)[\w-]{16,}`),
			isReal: hasDigitOrCapital,
		},
		{prefixes: "akia asia", pattern: anchored(`(?:AKIA|ASIA)[A-Z0-9]{16}\b`)},  // AWS
		{prefixes: "aiza", pattern: anchored(`AIza[\w-]{35}`)},                     // Google
		{prefixes: "sg.", pattern: anchored(`SG\.[\w-]{20,}\.[\w-]{20,}`)},         // SendGrid
		{prefixes: "eyj", pattern: anchored(`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`)}, // JSON Web Token
		{prefixes: "hooks.slack.com", pattern: anchored(`hooks\.slack\.com/services/(?P<secret>[\w/]+)`)},
		{
			prefixes: "-----begin",
			pattern: anchored(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----` +
				`(?:(?s:.*?)-----END [A-Z ]*-----|(?:\s*[\w+/=]{16,})+)`),
		},
	}
})

// longestSecret bounds the text that one rule looks at in one place. A private key is the longest.
const longestSecret = 16 << 10

func findSecrets(text string) (found []sdk.Range) {
	found = findInTables(text)
	lower := lowerASCII(text)
	for _, r := range rules() {
		for prefix := range strings.FieldsSeq(r.prefixes) {
			found = r.appendMatches(found, text, lower, prefix)
		}
	}
	return found
}

func (r rule) appendMatches(found []sdk.Range, text, lower, prefix string) []sdk.Range {
	at := 0
	for {
		distance := strings.Index(lower[at:], prefix)
		if distance < 0 {
			return found
		}
		at += distance
		var match []int
		if r.inWord || at == 0 || !chars.IsAlphanumeric(text[at-1]) {
			match = r.pattern.FindStringSubmatchIndex(text[at:min(at+longestSecret, len(text))])
		}
		if match == nil {
			at += len(prefix)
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

// lowerASCII puts only the ASCII letters in lower case. Lowering other letters could change their length, and so move
// the offsets.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// placeholder matches what stands for a secret in code or a manual: ${NAME}, <yours>, read() and the like.
var placeholder = lazyregexp.New(`^(?:\$[{(].*|\$[A-Za-z_]+|\{\{.*|<.*>|%\w+%|\[.*\]|\*+|[\w.]+[(\[].*[)\]]|[=:].*|` +
	`(?i:string|str|none|null|nil|true|false|password))$`)

func isLiteral(value string) bool { return !placeholder().MatchString(value) }

// isRandom tells a generated key from a name such as "user_session_key": it is long, and mixes letters with digits.
func isRandom(value string) bool {
	const shortest = 16
	if len(value) < shortest || strings.ContainsAny(value, " \t") || !isLiteral(value) {
		return false
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		inWord := chars.IsAlphanumeric(value[i]) && chars.IsAlphanumeric(value[i-1])
		if inWord && classOf(value[i]) != classOf(value[i-1]) {
			changes++
		}
	}
	// A name in camel case changes twice a word, and has few digits.
	return changes >= 3 && strings.ContainsAny(value, "0123456789") || 2*changes >= len(value)-2
}

// classOf returns 'a' for a small letter, 'A' for a capital and '0' for a digit.
func classOf(c byte) byte {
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
