package find

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/placeholder"
)

// secretFiles are the names and extensions that programs give to keys and credentials.
var secretFiles = strings.Fields(`*.env *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.kubeconfig
	*.tfstate *.tfstate.backup *.tfvars *.tfvars.json id_rsa id_dsa id_ecdsa id_ed25519
	client_secret*.json service-account*.json service_account*.json *firebase-adminsdk*.json
	*.secret *.secrets *.token *.credentials *.creds *.password *.passwd *.htpasswd htpasswd *.netrc _netrc *.ovpn`)

// copyEnding matches what is added to the name of a copy, as in "prod.env.bak". No loader takes such a file in a walk,
// but an assistant can add it as plain text. A single digit is left alone, because it is the ending of a manual page.
var copyEnding = regexp.MustCompile(`(?i)(~|\.(bak|backup|old|orig|save|copy|tmp|local|dev|staging|prod|production|` +
	`\d[\d_-]+))+$`)

// dataExtensions are those of files that hold values. Prose and code are about secrets more often than they hold any.
var dataExtensions = strings.Fields(`.json .yaml .yml .toml .ini .cfg .cnf .conf .config .properties .xml .csv .tsv
	.xlsx .dat`)

var (
	// secretTopic matches the last words of a name that says what the file holds, such as "prod secrets".
	secretTopic = regexp.MustCompile(`(^| )(secrets?|credentials?|creds|passwords?|token|kube ?config|` +
		`(access|api|secret|private|account|root) ?keys?|(access|api|auth|oauth|refresh) tokens)$`)
	// secretText is the narrower pattern for text files, which may be prose: "secrets.txt" matches, but "trade
	// secrets.txt" does not.
	secretText = regexp.MustCompile(`^(secrets?|token)$|(^| )(credentials|creds|passwords?|kube ?config|` +
		`(access|api|secret|private) ?keys?|(access|api|auth) tokens?)$`)
	// secretList matches a plural at the start, which says what the file holds whatever follows, as in "secrets-eu".
	// aboutSecrets matches the words that make it a file about them instead.
	secretList   = regexp.MustCompile(`^(secrets|credentials|creds|passwords) `)
	aboutSecrets = regexp.MustCompile(` (schema|policy|manager|management|rotation|scan|scanning|api|of)( |$)`)
	// tokenList matches the whole name of a file that has either credentials or a design system's values.
	tokenList = regexp.MustCompile(`(?i)^tokens([-_. ].*)?\.(json|ya?ml|toml)$`)
	// designValue matches what only the second kind has: the standard's key, a colour or a length.
	designValue = regexp.MustCompile(`\$value\b|["']#[0-9a-fA-F]{3,8}["']|\b(rgba?|hsla?|oklch)\(|\b\d+(px|rem)\b`)
	// qualifier matches the words that tell copies of such a file apart, as in "secrets-prod" and "credentials (1)".
	qualifier = regexp.MustCompile(
		`( (prod|production|staging|stage|dev|development|test|qa|uat|local|old|new|copy|backup|bak|export|` +
			`eu|us|uk|ap|asia|emea|apac|east|west|north|south|central))+$`)

	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
	nonLetter = regexp.MustCompile(`[^\pL]+`)
)

// isSecretName reports whether a file's name says that it holds keys or passwords.
func isSecretName(name string) bool {
	name = copyEnding.ReplaceAllString(name, "")
	if matchesAny(secretFiles, strings.ToLower(name)) || tokenList.MatchString(name) {
		return true
	}
	extension := path.Ext(name)
	topic := secretTopic
	if extension == "" || strings.EqualFold(extension, ".txt") {
		topic = secretText
	} else if !slices.Contains(dataExtensions, strings.ToLower(extension)) {
		return false
	}
	words := wordStart.ReplaceAllString(strings.TrimSuffix(name, extension), "$1 $2")
	words = strings.TrimSpace(nonLetter.ReplaceAllString(strings.ToLower(words), " "))
	if topic == secretTopic && secretList.MatchString(words) && !aboutSecrets.MatchString(words) {
		return true
	}
	return topic.MatchString(qualifier.ReplaceAllString(words, ""))
}

// holdsDesignTokens reports whether a file such as tokens.json has a design system's values and not access tokens. Both
// go by the same name, so it looks at the file's start.
func holdsDesignTokens(file string) bool {
	if !tokenList.MatchString(filepath.Base(file)) {
		return false
	}
	// Looking into a placeholder would download it. Assume that it is harmless, so that its documents are not removed.
	return placeholder.IsAt(file) || designValue.Match(startOf(file))
}
