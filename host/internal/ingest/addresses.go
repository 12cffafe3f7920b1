package ingest

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// maxDownload bounds a response. A site's archives and videos are not worth their download.
const maxDownload = 25 << 20

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// A visit is an address that a run is to bring up to date.
type visit struct {
	*source.Remote
	// named says that the request names it, which is what lets a new address in.
	named bool
	// publicOnly keeps this visit from private networks, even if the address itself is not.
	publicOnly bool
}

type visits []visit

func (vs visits) sources() (sources []source.Source) {
	for _, v := range vs {
		sources = append(sources, v.Remote)
	}
	return sources
}

func (vs visits) has(name string) bool {
	return slices.ContainsFunc(vs, func(v visit) bool { return v.Address.Is(name) })
}

func (vs visits) close() {
	for _, v := range vs {
		v.Close()
	}
}

// splitNames tells a request's paths from its addresses. A name such as notes:old.md is that of a missing file,
// unless a source takes its scheme.
func splitNames(s settings.Snapshot, names []string) (paths, addresses []string) {
	for _, name := range names {
		isTaken := s.Plugins.SourceName(crawl.SchemeOf(name)) != ""
		if crawl.IsAddress(name) && (isTaken || strings.Contains(name, "://")) {
			addresses = append(addresses, name)
		} else {
			paths = append(paths, name)
		}
	}
	return paths, addresses
}

// namedVisits returns the visits to the addresses of a request, and refuses those that the caller may not have read.
func (in *Ingester) namedVisits(
	ctx context.Context, s settings.Snapshot, names []string, req Request,
) (vs visits, _ error) {
	if err := checkAddressOptions(names, req); err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := crawl.Check(name); err != nil {
			return nil, err
		}
		remote := &source.Remote{Records: backend.OrEmpty(in.DB), Attended: !req.Unattended && !in.Access.IsAssistant()}
		name = crawl.Clean(name)
		if _, isStored := s.Settings.Address(name); !isStored {
			// Naming an item that was deleted brings it back, as part of its own address.
			if owner := in.ownerOfDeleted(ctx, name); owner != "" {
				remote.Revive = name
				name = owner
			}
		}
		stored, isStored := s.Settings.Address(name)
		// A search must not wait for a whole site each time.
		if vs.has(name) || isStored && req.Unattended {
			continue
		}
		if !isStored {
			stored = backend.Address{Name: name, ByTool: true}
		}
		var err error
		if remote.Address, err = in.withOptions(stored, req); err != nil {
			return nil, err
		}
		publicOnly := in.Access.IsAssistant() && !req.AllowPrivateURLs
		vs = append(vs, visit{Remote: remote, named: true, publicOnly: publicOnly})
	}
	return vs, nil
}

func checkAddressOptions(addresses []string, req Request) error {
	switch {
	case req.MaxPages < 0:
		return fault.Invalid("Give a number from 1.", "the limit on pages is %d", req.MaxPages)
	case len(addresses) == 0 && (req.MaxPages > 0 || req.TokenEnv != nil):
		return fault.Invalid("Name the address, as in anole ingest https://example.org/docs/ --max-pages 500.",
			"--max-pages and --token-env are for an address, and none is named")
	case len(addresses) > 0 && req.DocID != "":
		return fault.Invalid("Use ingest for an address.", "a doc_id is for one file, and %s is not one", addresses[0])
	case req.TokenEnv == nil || *req.TokenEnv == "":
		return nil
	case !variableName.MatchString(*req.TokenEnv):
		return fault.Invalid("Put the token in a variable, and give its name without the $.",
			"--token-env takes the name of an environment variable")
	case len(addresses) > 1:
		return fault.Invalid("Ingest the addresses one at a time.", "a token is for one address, and several are named")
	}
	return nil
}

// ownerOfDeleted returns the address that a deleted item belongs to, or "".
func (in *Ingester) ownerOfDeleted(ctx context.Context, name string) (owner string) {
	// A database that cannot be read fails the request at its next step.
	_ = in.Access.Viewer(in.DB).View(ctx, func(db backend.Reader) error {
		f, err := db.File(name)
		if f != nil && f.Status == backend.StatusDeleted {
			owner = f.Item.Address
		}
		return err
	})
	return owner
}

// withOptions returns an address as a request wants it stored.
func (in *Ingester) withOptions(a backend.Address, req Request) (backend.Address, error) {
	if !in.Access.IsAssistant() {
		a.ByTool = false
		a.PublicOnly = false
		if req.MaxPages > 0 {
			a.MaxItems = req.MaxPages
		}
		if req.Metadata != nil {
			a.Metadata = req.Metadata
		}
		if req.TokenEnv != nil {
			a.TokenEnv = *req.TokenEnv
			return a, nil
		}
		// A stranger's database must not choose which of the user's variables is sent to its server.
		claim := access.AddressClaim(a)
		if a.TokenEnv != "" && !in.Access.Trust.Has(claim) {
			return a, fault.Fix(notTrusted(claim), "Give --token-env with that name to send it, or with '' for none.")
		}
		return a, nil
	}

	switch {
	case !crawl.IsWeb(a.Name):
		return a, in.Access.UserOnly("ingest an address that is not an http or https URL")
	case req.TokenEnv != nil || req.MaxPages > 0:
		return a, in.Access.UserOnly("give an address a token or a limit")
	}
	if err := in.Access.MayRefresh(a); err != nil {
		return a, err
	}
	if !a.ByTool && req.Metadata != nil {
		return a, in.Access.UserOnly("change the metadata of " + a.Name)
	}
	if a.ByTool {
		a.PublicOnly = !req.AllowPrivateURLs
	}
	if req.Metadata != nil {
		metadata := map[string]any{}
		maps.Copy(metadata, a.Metadata)
		maps.Copy(metadata, req.Metadata)
		a.Metadata = metadata
	}
	return a, nil
}

func notTrusted(claim access.Claim) *fault.Error {
	return fault.New(fault.NotTrusted, "this database asks for %s, which you did not choose on this machine", claim)
}

// withStored adds visits to the stored addresses within the caller's reach.
func (in *Ingester) withStored(vs visits, s backend.Settings) visits {
	for _, a := range in.Access.AddressesInReach(s) {
		if !vs.has(a.Name) {
			vs = append(vs, visit{Remote: &source.Remote{Address: a, Records: backend.OrEmpty(in.DB)}})
		}
	}
	return vs
}
