// Package servers reads the file in which MCP clients list their servers, in the dialects of all the usual clients.
// [Read] returns a [Spec] for each server.
package servers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Separator stands between a server's name and its tool's.
const Separator = "__"

// File is a list of servers, in the order of their names.
type File struct {
	Servers []Spec
	// Essential names the tools to show directly.
	Essential []string
	Warnings  []string
}

// Spec says how to reach one server: by Command or by URL.
type Spec struct {
	// Name has only characters that clients accept in a tool's name.
	Name string `json:"-"`
	// Broken says what is wrong with the server's entry, if anything. The other servers still work.
	Broken error `json:"-"`

	// Chain is an environment variable, as NAME=VALUE, that lists the files of all gateways above the server's process.
	// It lets a gateway notice that it has started itself.
	Chain string `json:"-"`
	// Only, if not nil, lists the tools to offer, and Except lists those to leave out.
	Only, Except []string

	Command, Dir string
	Args         []string
	Env          map[string]string

	URL     string
	Headers map[string]string
	// SSE asks for the transport that came before Streamable HTTP.
	SSE bool
}

// Allows reports whether the user has left a tool on.
func (s Spec) Allows(tool string) bool {
	return (s.Only == nil || slices.Contains(s.Only, tool)) && !slices.Contains(s.Except, tool)
}

const chainVariable = "MCP_GATEWAY_CHAIN"

// pathLike matches a word of a command line that is probably a file or a folder.
var pathLike = regexp.MustCompile(`^\.\.?([/\\]|$)|\.([cm]?js|ts|py|jar|sh)$`)

func isRelativePath(word string) bool { return pathLike.MatchString(word) && !filepath.IsAbs(word) }

// Key names the server's files in the cache. It differs between configurations that may give different tools.
func (s Spec) Key() string {
	// The same relative path is another program in another folder.
	var folder string
	if slices.ContainsFunc(append([]string{s.Command, s.Dir}, s.Args...), isRelativePath) {
		folder, _ = filepath.Abs(s.Dir) // Without a working folder, no relative path works anyway.
	}
	return stages.Fingerprint(s, folder)
}

// An entry is one server as it is written in the file. It has the keys of all the clients' dialects.
type entry struct {
	Type, Command, Cwd, EnvFile                          string
	URL, HTTPURL, ServerURL                              string
	Args                                                 []word
	Env, Headers                                         map[string]word
	Disabled                                             bool
	Enabled                                              *bool
	Essential, IncludeTools, ExcludeTools, DisabledTools []string
}

// word is a string that people also write as a number or a boolean.
type word string

func (w *word) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return json.Unmarshal(data, (*string)(w))
	case '{', '[':
		return fmt.Errorf("%.40s is not a string", data)
	}
	*w = word(data)
	return nil
}

const formRemedy = `Write {"mcpServers": {"NAME": {"command": "…", "args": […]}}}, or give a server a "url".`

// Read reads a client's configuration. It accepts comments and trailing commas, as VS Code does.
func Read(path string) (*File, error) {
	path = userpath.Real(path)
	if strings.Contains(os.Getenv(chainVariable), stages.Fingerprint(path)) {
		return nil, fault.Invalid("Take the gateway's own entry out of the file.",
			"the gateway for %s has been started by itself", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Fix(fault.New(fault.NotFound, "read the list of servers: %w", err),
			"Give --servers a client's MCP configuration.")
	}

	var top struct {
		MCPServers, Servers map[string]json.RawMessage
		MCP                 struct{ Servers map[string]json.RawMessage }
		Essential           []string
	}
	data = jsonc.ToJSON(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if err := json.Unmarshal(data, &top); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			path += fmt.Sprint(":", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
		}
		return nil, fault.Invalid(formRemedy, "%s: %w", path, explain(err))
	}
	if top.MCPServers == nil && top.Servers == nil && top.MCP.Servers == nil {
		return nil, fault.Invalid(formRemedy, `%s has neither "mcpServers" nor "servers"`, path)
	}

	entries := map[string]json.RawMessage{}
	for _, table := range []map[string]json.RawMessage{top.MCP.Servers, top.Servers, top.MCPServers} {
		maps.Copy(entries, table)
	}
	f := &File{Essential: top.Essential}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		f.add(path, name, entries[name])
	}
	return f, nil
}

// explain rewords a JSON error that names Go's types.
func explain(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", strings.ToLower(cmp.Or(wrong.Field, "the value")), wrong.Value)
	}
	return err
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// add reads one server's entry in the file at path.
func (f *File) add(path, name string, raw json.RawMessage) {
	var e entry
	malformed := explain(json.Unmarshal(raw, &e))
	if e.Disabled || e.Enabled != nil && !*e.Enabled {
		return
	}
	variables := newExpander(path)
	spec, invalid := e.spec(variables)
	// The file usually lists this gateway too, which would start itself without end.
	if spec.isGatewayFor(path) {
		return
	}

	spec.Name = f.freeName(name)
	spec.Chain = chainVariable + "=" + os.Getenv(chainVariable) + stages.Fingerprint(path)
	if err := cmp.Or(malformed, invalid); err != nil {
		spec.Broken = fmt.Errorf("its entry in %s is wrong: %w", path, err)
	}
	f.Servers = append(f.Servers, spec)
	f.Warnings = append(f.Warnings, variables.warnings(spec.Name)...)

	// The user names essential tools by the server's name in the file, which may differ from its name here.
	prefix := spec.Name + Separator
	for i, fullName := range f.Essential {
		if tool, isOurs := strings.CutPrefix(fullName, name+Separator); isOurs {
			f.Essential[i] = prefix + tool
		}
	}
	for _, tool := range e.Essential {
		f.Essential = append(f.Essential, prefix+strings.TrimPrefix(tool, prefix))
	}
}

// isGatewayFor reports whether the server is a gateway that reads the file at a real path.
func (s Spec) isGatewayFor(path string) bool {
	namesFile := func(arg string) bool { return userpath.Real(strings.TrimPrefix(arg, "--servers=")) == path }
	return slices.Contains(s.Args, "gateway") && slices.ContainsFunc(s.Args, namesFile)
}

// freeName turns a server's name into one that can be part of a tool's name, and that no other server has.
func (f *File) freeName(written string) string {
	base := cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(written, "-"), "-"), "server")
	name := base
	hasName := func(s Spec) bool { return s.Name == name }
	for n := 2; slices.ContainsFunc(f.Servers, hasName); n++ {
		name = fmt.Sprint(base, "-", n)
	}
	return name
}

// spec returns the entry with its variables filled in, and what is wrong with it.
func (e entry) spec(x *expander) (s Spec, err error) {
	s = Spec{
		Only:    e.IncludeTools,
		Except:  slices.Concat(e.ExcludeTools, e.DisabledTools),
		Env:     map[string]string{},
		Headers: map[string]string{},
	}
	if e.EnvFile != "" {
		s.Env, err = readEnvFile(userpath.Expand(x.expand(e.EnvFile)))
		if err != nil {
			return s, err
		}
	}
	for name, value := range e.Env {
		s.Env[name] = x.expand(string(value))
	}
	x.own = s.Env
	for name, value := range e.Headers {
		s.Headers[name] = x.expand(string(value))
	}
	for _, arg := range e.Args {
		s.Args = append(s.Args, x.expandWord(string(arg)))
	}
	s.Command = userpath.Expand(x.expand(e.Command))
	s.Dir = userpath.Expand(x.expand(e.Cwd))
	s.URL = x.expand(cmp.Or(e.URL, e.HTTPURL, e.ServerURL))
	s.SSE = e.Type == "sse"

	if (s.Command == "") == (s.URL == "") {
		return s, errors.New(`it needs either "command" or "url"`)
	}
	if s.URL != "" && !isHTTP(s.URL) {
		return s, errors.New(`"url" must begin with http:// or https://`)
	}
	return s, nil
}

func isHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}
