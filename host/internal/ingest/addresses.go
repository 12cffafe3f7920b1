package ingest

import (
	"context"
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

// maxDownload bounds one response, since a site's archives and videos are not worth downloading.
const maxDownload = 25 << 20

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// A visit is an address that a run is to bring up to date.
type visit struct {
	*source.Remote
	// named says that the request names the address. Only a named address can be new to the database.
	named bool
	// publicOnly keeps this visit away from private networks, even if the stored address may lead there.
	publicOnly bool
}

type visitList []visit

func (visits visitList) sources() (sources []source.Source) {
	for _, v := range visits {
		sources = append(sources, v.Remote)
	}
	return sources
}

func (visits visitList) has(name string) bool {
	return slices.ContainsFunc(visits, func(v visit) bool { return v.Address.Is(name) })
}

func (visits visitList) close() {
	for _, v := range visits {
		v.Close()
	}
}

// splitNames separates a request's paths from its addresses. A name such as notes:old.md counts as the path of a
// missing file, unless some source plugin takes the scheme "notes".
func splitNames(s settings.Snapshot, names []string) (paths, addresses []string) {
	sourceNames := s.Plugins.Schemes()
	for _, name := range names {
		hasSource := sourceNames[crawl.SchemeOf(name)] != ""
		if crawl.IsAddress(name) && (hasSource || strings.Contains(name, "://")) {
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
) (visits visitList, _ error) {
	if err := checkAddressOptions(names, req); err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := crawl.Check(name); err != nil {
			return nil, err
		}
		name = crawl.Clean(name)
		isAttended := !req.Unattended && !in.Access.IsAssistant()
		remote := &source.Remote{Records: backend.OrEmpty(in.DB), Attended: isAttended}
		if _, isStored := s.Settings.Address(name); !isStored {
			// Naming an item that was deleted brings it back, as part of its own address.
			owner := in.ownerOfDeleted(ctx, name)
			if owner != "" {
				remote.Revive = name
				name = owner
			}
		}

		stored, isStored := s.Settings.Address(name)
		// A search that names a stored address must not wait for the whole site each time.
		if visits.has(name) || isStored && req.Unattended {
			continue
		}
		if !isStored {
			stored = backend.Address{Name: name, ByTool: true}
		}
		var err error
		if in.Access.IsAssistant() {
			remote.Address, err = in.withAssistantOptions(stored, req)
		} else {
			remote.Address, err = in.withUserOptions(stored, req)
		}
		if err != nil {
			return nil, err
		}
		publicOnly := in.Access.IsAssistant() && !req.AllowPrivateURLs
		visits = append(visits, visit{Remote: remote, named: true, publicOnly: publicOnly})
	}
	return visits, nil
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
func (in *Ingester) ownerOfDeleted(ctx context.Context, name string) string {
	// The error can be dropped, because a database that cannot be read fails the request at its next step.
	f, _ := readRecord(ctx, in.Access.Viewer(in.DB), name)
	if f == nil || f.Status != backend.StatusDeleted {
		return ""
	}
	return f.Item.Address
}

// withUserOptions returns an address as the user's request wants it stored.
func (in *Ingester) withUserOptions(a backend.Address, req Request) (backend.Address, error) {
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

// withAssistantOptions returns an address as an assistant's request wants it stored, or refuses the request.
func (in *Ingester) withAssistantOptions(a backend.Address, req Request) (backend.Address, error) {
	if !crawl.IsWeb(a.Name) {
		return a, in.Access.UserOnly("ingest an address that is not an http or https URL")
	}
	if req.TokenEnv != nil || req.MaxPages > 0 {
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
		a.Metadata = merged(a.Metadata, req.Metadata)
	}
	return a, nil
}

func notTrusted(claim access.Claim) *fault.Error {
	return fault.New(fault.NotTrusted, "this database asks for %s, which you did not choose on this machine", claim)
}

// withStored adds visits to the stored addresses within the caller's reach.
func (in *Ingester) withStored(visits visitList, s backend.Settings) visitList {
	for _, a := range in.Access.AddressesInReach(s) {
		if !visits.has(a.Name) {
			visits = append(visits, visit{Remote: &source.Remote{Address: a, Records: backend.OrEmpty(in.DB)}})
		}
	}
	return visits
}
