package rest

import (
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/fault"
)

// Address names a database in a cluster.
type Address struct {
	// Nodes are base URLs.
	Nodes []string
	Name  string
	// Shards and Replicas are for a new index. They are -1 if they were not given.
	Shards, Replicas int

	// text is the address without its options.
	text string
	// awsRegion is "" unless the address is that of one domain at AWS.
	awsRegion string
}

// IsAddress tells the name of a database in a cluster, even a wrong one, from that of a folder.
func IsAddress(name string) bool {
	scheme, _, found := strings.Cut(name, "://")
	return found && !strings.ContainsAny(scheme, `/\`)
}

const (
	addressForm = "Write opensearch://HOST:9200/NAME, or opensearch+http://HOST:9200/NAME for plain HTTP."
	defaultPort = "9200"
)

var (
	protocols = map[string]string{"opensearch": "https", "opensearch+https": "https", "opensearch+http": "http"}
	validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,199}$`)
)

// Parse reads opensearch://HOST[:PORT][,HOST[:PORT]...]/NAME[?shards=N&replicas=N].
func Parse(text string) (Address, error) {
	// This comes first, so that no message repeats a password.
	if strings.Contains(text, "@") {
		return Address{}, fault.Invalid("Set "+userVariable+" and "+passwordVariable+" instead.",
			"the database's address must not have credentials in it")
	}
	scheme, rest, _ := strings.Cut(text, "://")
	protocol := protocols[scheme]
	if protocol == "" {
		return Address{}, fault.Invalid(addressForm,
			"a database is a folder or an OpenSearch address, and %s:// is neither", scheme)
	}

	rest, options, _ := strings.Cut(rest, "?")
	hosts, name, _ := strings.Cut(strings.TrimRight(rest, "/"), "/")
	a := Address{Name: name, Shards: -1, Replicas: -1, text: scheme + "://" + hosts + "/" + name}
	if !validName.MatchString(name) {
		return a, fault.Invalid(addressForm,
			"the database's name is %q, and must be lower-case letters, digits, - and _", name)
	}
	if err := a.parseHosts(protocol, hosts); err != nil {
		return a, err
	}
	err := a.parseOptions(options)
	return a, err
}

func (a *Address) parseHosts(protocol, hosts string) error {
	for host := range strings.SplitSeq(hosts, ",") {
		u, err := url.Parse(protocol + "://" + host)
		if err != nil || u.Hostname() == "" || u.Host != host {
			return fault.Invalid(addressForm, "%q is not a host", host)
		}
		if strings.HasSuffix(u.Hostname(), ".aoss.amazonaws.com") {
			return fault.Invalid("Use a domain of Amazon OpenSearch Service.", "OpenSearch Serverless is not supported")
		}
		region := awsRegionOf(u.Hostname())
		if host == hosts {
			a.awsRegion = region
		}
		// AWS listens on the protocol's own port.
		if u.Port() == "" && region == "" {
			u.Host = net.JoinHostPort(u.Hostname(), defaultPort)
		}
		a.Nodes = append(a.Nodes, u.String())
	}
	return nil
}

func (a *Address) parseOptions(options string) error {
	for option := range strings.FieldsFuncSeq(options, func(r rune) bool { return r == '&' }) {
		key, value, _ := strings.Cut(option, "=")
		n, err := strconv.Atoi(value)
		switch {
		case err == nil && key == "shards" && n > 0:
			a.Shards = n
		case err == nil && key == "replicas" && n >= 0:
			a.Replicas = n
		default:
			return fault.Invalid("Give shards=N, replicas=N or both.", "the address has a bad option, %q", key)
		}
	}
	return nil
}

// String leaves out the options.
func (a Address) String() string { return a.text }
