package ingest

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// crawl makes the listing of each visit. It needs no lease, so other processes can write while it waits for a server.
// With fresh, everything is to be read again.
func (in *Ingester) crawl(ctx context.Context, s settings.Snapshot, vs visits, fresh bool) error {
	for _, v := range vs {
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

// crawlNamed is [Ingester.crawl] under the settings that a request has decided on.
// It fails if the request is about nothing but addresses, and each is a mistake.
func (in *Ingester) crawlNamed(
	ctx context.Context, s settings.Snapshot, decision settings.Decision, vs visits, req Request,
) (err error) {
	if len(vs) == 0 {
		return nil
	}
	if s.Config, err = config.Decode(decision.Settings.Config); err != nil {
		return err
	}
	for _, claim := range decision.Claims {
		_ = in.Access.Trust.Grant(claim) // It holds for this process in any case.
	}
	if err := in.crawl(ctx, s, vs, req.ForceRebuild); err != nil {
		return err
	}
	isOfUse := func(v visit) bool { return !v.isMistake(&s.Settings) }
	if len(req.Paths) > 0 || req.Sites && len(in.Access.Catalog.Sites) > 0 || slices.ContainsFunc(vs, isOfUse) {
		return nil
	}
	cause := fault.From(vs[0].Failure)
	return fault.Fix(fault.New(cause.Code, "cannot ingest %s: %w", vs[0].Address.Name, cause), cause.Resolution.Action)
}

// crawlStored lists the stored addresses within the caller's reach.
func (in *Ingester) crawlStored(ctx context.Context, fresh bool) (visits, error) {
	s, err := settings.Read(ctx, backend.OrEmpty(in.DB), in.Plugins)
	if err != nil {
		return nil, err
	}
	vs := in.withStored(nil, s.Settings)
	return vs, in.crawl(ctx, s, vs, fresh)
}

// isMistake reports whether the request for a visit was refused, or names a new address that cannot be listed.
// Every later sync would fail on it if it were stored.
func (v visit) isMistake(s *backend.Settings) bool {
	_, isStored := s.Address(v.Address.Name)
	return v.named && v.Failure != nil && (!isStored || fault.Is(v.Failure, fault.InvalidArgument))
}

// remember records the addresses of a request in the settings.
func (r *run) remember(s *backend.Settings, vs visits) {
	for _, v := range vs {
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

// finishVisits follows once all the text of a job's addresses is stored.
func (r *run) finishVisits(ctx context.Context, j job) error {
	next := r.now.Settings
	for _, from := range j.sources {
		if remote, isRemote := from.(*source.Remote); isRemote {
			remote.Finish(&next)
			remote.Close()
		}
	}
	return r.save(ctx, next)
}
