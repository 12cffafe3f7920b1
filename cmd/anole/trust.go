package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

type trustReply struct {
	Database string       `json:"database"`
	Claims   []host.Claim `json:"claims"`
}

func (a *app) trustCommand() *cobra.Command {
	var list, revoke, yes bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Allow what a database from someone else asks for",
		Long: `Allow what the database asks for beyond its own folder and the sandbox: programs,
endpoints, models that are not stock, addresses and outside paths. Until then it can
be searched, and none of them is used.

Trust is recorded for you alone, and for this database at this path. Whatever it
asks for later needs trust again. On a terminal you are asked first.`,
		Args: cobra.NoArgs,
		RunE: action(a, func(ctx context.Context, _ []string) (trustReply, error) {
			claims, err := a.engine.Claims(ctx)
			reply := trustReply{a.engine.Database(), claims}
			if err != nil || list {
				return reply, err
			}
			pending := slices.ContainsFunc(claims, func(c host.Claim) bool { return !c.Trusted })
			if pending && !revoke && !yes && a.canAsk() {
				showClaims(a.stderr, reply)
				if !a.confirm(ctx, "Trust all of this? [y/N]") {
					declined := fault.New(fault.Cancelled, "nothing was trusted")
					return reply, fault.Fix(declined, "The database can be searched as it is.")
				}
			}
			for i := range claims {
				claims[i].Trusted = !revoke
			}
			return reply, a.engine.SetTrust(claims)
		}, func(r trustReply) { showClaims(a.stdout, r) }),
	}
	cmd.Flags().BoolVar(&list, "list", false, "only show what the database asks for")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take your trust back")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.MarkFlagsMutuallyExclusive("list", "revoke")
	return cmd
}

func showClaims(p *term.Printer, r trustReply) {
	if len(r.Claims) == 0 {
		p.Line(term.Plain(r.Database + " asks for nothing that needs trust."))
		return
	}
	p.Line(term.Plain(r.Database + " asks for:"))
	for _, c := range r.Claims {
		state := term.Yellow("  not trusted  ")
		if c.Trusted {
			state = term.Green("  trusted      ")
		}
		p.Line(state, term.Plain(term.OneLine(c.Description)))
	}
}
