package mcp

import (
	"context"
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

// withDatabase adds the argument that chooses a database, if there is a choice.
func (s *server) withDatabase(params ...rpc.Param) []rpc.Param {
	if len(s.engines) == 1 {
		return params
	}
	return append(params, rpc.Param{Name: "database", Kind: rpc.Text, Description: "Only this database, as a search result names it"})
}

// chosen returns the engine of a database, or all of them for "".
func (s *server) chosen(database string) ([]*host.Engine, error) {
	var names []string
	for i, e := range s.engines {
		if names = append(names, e.Database()); e.Database() == database {
			return s.engines[i : i+1], nil
		}
	}
	if database != "" {
		return nil, fault.Fix(fault.New(fault.NotFound, "this server has no database %q", database), "Choose one of the options.", names...)
	}
	return s.engines, nil
}

// readAny reads from the one database that has the document.
func (s *server) readAny(ctx context.Context, database string, req host.ReadRequest) (found *host.ReadReply, failure error) {
	engines, err := s.chosen(database)
	if err != nil {
		return nil, err
	}
	s.awaitCatchUp(ctx)
	var holders []string
	for _, e := range slices.Backward(engines) {
		if reply, err := e.Read(ctx, req); err == nil {
			found, holders = reply, append(holders, e.Database())
		} else if failure == nil || !fault.Is(err, fault.NotFound) {
			failure = err
		}
	}
	switch len(holders) {
	case 0:
		return nil, failure
	case 1:
		return found, nil
	}
	return nil, fault.Fix(fault.New(fault.InvalidArgument, "%q fits documents in %s", req.Source, strings.Join(holders, " and ")),
		"Call the tool again with one of the options as database.", holders...)
}
