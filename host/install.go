package host

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/modfile"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// InstallRequest names a module to install.
type InstallRequest struct {
	// Path is a Wasm file, which is copied into the database, or a program, which stays where it is and has no
	// sandbox. It may also be the URL of a Wasm file, over HTTPS or on loopback.
	Path string
	// Interpreter, if set, is the program that runs Path, such as python3.
	Interpreter string
	// SHA256, if set, is the sum that the file must have, in hexadecimal.
	SHA256 string
	// Confirm is asked whether to install a download for which no sum was given. It is shown the reply that the install
	// would give. If Confirm is nil, such a download is refused.
	Confirm func(context.Context, *InstallReply) bool
}

// InstallReply says what was installed or removed.
type InstallReply struct {
	Database string `json:"database"`
	Module   string `json:"module"`
	// SHA256 is the sum of the file that was installed.
	SHA256  string   `json:"sha256,omitempty"`
	Plugins []Plugin `json:"plugins"`
	// Replaced says that an install took the place of a module of the same name.
	Replaced bool     `json:"replaced"`
	Warnings []string `json:"warnings"`
}

// InstallPlugin pins a module in the database, which it creates if there is
// none. Installing a program runs it, and trusts it. No document changes until
// the next ingest or sync, which redoes those that the module affects.
func (e *Engine) InstallPlugin(ctx context.Context, req InstallRequest) (*InstallReply, error) {
	if err := e.access.UserOnly("install a plugin"); err != nil {
		return nil, err
	}
	file, err := req.open(ctx)
	if err != nil {
		return nil, err
	}
	record, err := e.plugins.Inspect(ctx, file)
	if err != nil {
		return nil, err
	}
	// The ingester checks this again under the lease. Checking now keeps a refusal from creating a database.
	before, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	after, warnings, err := before.WithModule(record.Name, &record)
	if err != nil {
		return nil, err
	}
	if modfile.IsURL(req.Path) && req.SHA256 == "" {
		offer := e.installReply(record.Name, before, after, warnings)
		command := e.installCommand(file)
		if err := req.confirm(ctx, offer, command); err != nil {
			return nil, err
		}
	}
	return e.changeModule(ctx, record.Name, &record, file.Wasm)
}

// open reads or downloads the file and checks its sum. It runs nothing.
func (r InstallRequest) open(ctx context.Context) (file *modfile.File, err error) {
	sum, err := hex.DecodeString(r.SHA256)
	if r.SHA256 != "" && (err != nil || len(sum) != sha256.Size) {
		return nil, fault.Invalid("Give 64 hexadecimal digits, as sha256sum prints them.",
			"%q is not a SHA-256", r.SHA256)
	}
	switch {
	case !modfile.IsURL(r.Path):
		file, err = modfile.Open(r.Path, r.Interpreter)
	case r.Interpreter != "":
		err = fault.Invalid("Download the script, check it, and give its path.", "only Wasm is installed from a URL")
	default:
		file, err = modfile.Download(ctx, r.Path)
	}
	if err != nil || r.SHA256 == "" {
		return file, err
	}
	return file, file.Verify(r.SHA256)
}

// installCommand returns the command that installs a download without asking, because it gives the sum.
func (e *Engine) installCommand(file *modfile.File) string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	command := fmt.Sprintf("anole plugin install %s --sha256 %s", quote(file.Path), file.SHA256)
	if e.access.IsNamed() {
		command += " --db " + quote(e.Database())
	}
	return command
}

// confirm asks whether to install a download that no sum vouches for.
func (r InstallRequest) confirm(ctx context.Context, offer *InstallReply, command string) error {
	if r.Confirm != nil && r.Confirm(ctx, offer) {
		return nil
	}
	remedy := "If you want it, run " + command
	if r.Confirm != nil {
		return fault.Fix(fault.New(fault.Cancelled, "nothing was installed"), remedy)
	}
	var offered []string
	for _, p := range offer.Plugins {
		text := fmt.Sprintf("the %s %s", p.Kind, p.Name)
		inputs := slices.Concat(p.Match, p.Schemes)
		if len(inputs) > 0 {
			text += fmt.Sprintf(" for %q", strings.Join(inputs, " "))
		}
		offered = append(offered, text)
	}
	return fault.Invalid(remedy, "nothing was installed, because a download needs its sum; the module %s offers %s",
		offer.Module, strings.Join(offered, ", "))
}

// RemovePlugin takes an installed module, given by its name or one of its
// plugins', out of the database. The documents that it made stay.
func (e *Engine) RemovePlugin(ctx context.Context, name string) (*InstallReply, error) {
	if err := e.access.UserOnly("remove a plugin"); err != nil {
		return nil, err
	}
	s, err := e.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	module, err := e.installedModule(s, name)
	if err != nil {
		return nil, err
	}
	return e.changeModule(ctx, module, nil, nil)
}

// installedModule returns the name of the installed module that has a name, or else offers a plugin with that name.
func (e *Engine) installedModule(s settings.Snapshot, name string) (string, error) {
	var installed, offering []string
	for _, m := range s.Settings.Modules {
		installed = append(installed, m.Name)
	}
	if slices.Contains(installed, name) {
		return name, nil
	}

	for _, p := range e.pluginsOf(s, s.Plugins.Modules()...) {
		if p.Installed && p.Name == name && !slices.Contains(offering, p.Module) {
			offering = append(offering, p.Module)
		}
	}
	if len(offering) == 0 {
		return "", fault.Fix(fault.New(fault.NotFound, "no plugin named %q is installed in %s", name, e.access.Home),
			"Name one that anole plugin list shows as installed. Stock plugins cannot be removed.", installed...)
	}
	if len(offering) > 1 {
		return "", fault.Fix(fault.New(fault.InvalidArgument, "several modules have a plugin named %q", name),
			"Name the module.", offering...)
	}
	return offering[0], nil
}

// changeModule installs a module under a name, or removes the one with that name if record is nil.
func (e *Engine) changeModule(
	ctx context.Context, name string, record *backend.Module, wasm []byte,
) (*InstallReply, error) {
	before, report, err := e.ingester().ChangeModule(ctx, name, record, wasm)
	if err != nil {
		return nil, err
	}
	return e.installReply(name, before, report.After, report.Warnings()), nil
}

// installReply describes what became of the module with a name.
func (e *Engine) installReply(name string, before, after settings.Snapshot, warnings []string) *InstallReply {
	reply := &InstallReply{Database: e.Database(), Module: name, Plugins: []Plugin{}, Warnings: list(warnings)}
	old := before.Module(name)
	installed := after.Module(name)
	if installed == nil {
		if old != nil {
			reply.Plugins = e.pluginsOf(before, old)
		}
		return reply
	}

	reply.SHA256 = installed.Installed.SHA256
	reply.Replaced = old != nil
	reply.Plugins = e.pluginsOf(after, installed)
	reply.Warnings = append(reply.Warnings, overlapWarnings(after, reply.Plugins)...)
	if old != nil && old.Installed.SHA256 != reply.SHA256 && installed.SameVersions(old) {
		reply.Warnings = append(reply.Warnings, "the module has changed but its plugins' versions have not, "+
			"so no file is read again: raise the version of any whose output has changed")
	}
	return reply
}

// overlapWarnings say which plugin wins where one of the given plugins and another match the same files or addresses.
func overlapWarnings(s settings.Snapshot, plugins []Plugin) (warnings []string) {
	for _, o := range s.Plugins.Overlaps(s.Config).List {
		isInvolved := func(p Plugin) bool { return p.Kind == o.Kind && (p.Name == o.Winner || p.Name == o.Loser) }
		if !slices.ContainsFunc(plugins, isInvolved) {
			continue
		}
		matches := strings.Join(o.Matches, " ")
		warning := fmt.Sprintf("the %ss %s and %s both ask for %s, and %s wins",
			o.Kind, o.Winner, o.Loser, matches, o.Winner)
		if o.Kind == sdk.KindLoader {
			warning += fmt.Sprintf(". To choose the other: anole config set 'loaders.%s.match=%s'",
				o.Loser, o.Matches[0])
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
