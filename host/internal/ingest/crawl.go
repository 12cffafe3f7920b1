package ingest

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// crawl has a source plugin list the items at each address. It needs no lease, so other processes can write
// while it waits for a server. With fresh, nothing is skipped for being unchanged.
func (in *Ingester) crawl(ctx context.Context, s settings.Snapshot, visits visitList, fresh bool) error {
	for _, v := range visits {
		v.Failure = in.crawlOne(ctx, s, v, fresh)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (in *Ingester) crawlOne(ctx context.Context, s settings.Snapshot, v visit, fresh bool) error {
	a := v.Address
	claim := access.AddressClaim(a)
	if !v.named && !in.Access.Trust.Has(claim) {
		return fault.Fix(notTrusted(claim), "If you want it, run anole trust.")
	}
	stage, err := s.Plugins.Source(s.Config, crawl.SchemeOf(a.Name))
	if err != nil {
		return err
	}
	options := crawl.Options{
		Address:    a.Name,
		TokenEnv:   a.TokenEnv,
		PublicOnly: a.PublicOnly || v.publicOnly,
		MaxItems:   a.MaxItems,
		MaxBytes:   min(s.Config.MaxFileSize(), maxDownload),
	}
	if options.PublicOnly && !stage.FetchesThroughHost() {
		return fault.Invalid("The user can ingest it at the command line.",
			"the source %s is a program, which cannot be kept to public addresses", stage.Name)
	}
	return v.Crawl(ctx, s.Plugins, stage, options, fresh)
}

// crawlNamed is [Ingester.crawl] under the settings that a request has decided on. It fails if the request has nothing
// but addresses, and none of them could be listed.
func (in *Ingester) crawlNamed(ctx context.Context, decision settings.Decision, visits visitList, req Request) error {
	if len(visits) == 0 {
		return nil
	}
	for _, claim := range decision.Claims {
		// A grant holds for this process even if it cannot be saved. The run grants it again, and warns then.
		_ = in.Access.Trust.Grant(claim)
	}
	if err := in.crawl(ctx, decision.Snapshot, visits, req.ForceRebuild); err != nil {
		return err
	}

	hasLocalWork := len(req.Paths) > 0 || req.Sites && len(in.Access.Catalog.Sites) > 0
	isUsable := func(v visit) bool { return !v.isMistake(&decision.Settings) }
	if hasLocalWork || slices.ContainsFunc(visits, isUsable) {
		return nil
	}
	cause := fault.From(visits[0].Failure)
	failure := fault.New(cause.Code, "cannot ingest %s: %w", visits[0].Address.Name, cause)
	return fault.Fix(failure, cause.Resolution.Action)
}

// isMistake reports whether the request for a visit was refused, or names a new address that cannot be listed.
// Every later sync would fail on it if it were stored.
func (v visit) isMistake(s *backend.Settings) bool {
	_, isStored := s.Address(v.Address.Name)
	return v.named && v.Failure != nil && (!isStored || fault.Is(v.Failure, fault.InvalidArgument))
}

// recordAddresses records the addresses of a request in the settings.
func (r *run) recordAddresses(s *backend.Settings, visits visitList) {
	for _, v := range visits {
		if !v.named || v.isMistake(s) {
			continue
		}
		stored, _ := s.Address(v.Address.Name)
		// Another process may have visited it during the crawl.
		v.Address.CompleteBy = stored.CompleteBy
		r.grant(access.AddressClaim(v.Address))
		s.SetAddress(v.Address)
	}
}
