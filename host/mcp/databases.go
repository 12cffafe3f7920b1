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
	return append(params, rpc.Param{
		Name: "database", Kind: rpc.Text, Description: "Only this database, as a search result names it",
	})
}

// enginesFor returns the engine of a database, or all of them for "".
func (s *server) enginesFor(database string) ([]*host.Engine, error) {
	if database == "" {
		return s.engines, nil
	}
	var names []string
	for _, e := range s.engines {
		if e.Database() == database {
			return []*host.Engine{e}, nil
		}
		names = append(names, e.Database())
	}
	err := fault.New(fault.NotFound, "this server has no database %q", database)
	return nil, fault.Fix(err, "Choose one of the options.", names...)
}

// readAny reads from the one database that has the document. It is an error if several have it.
func (s *server) readAny(ctx context.Context, database string, req host.ReadRequest) (*host.ReadReply, error) {
	engines, err := s.enginesFor(database)
	if err != nil {
		return nil, err
	}
	s.awaitIndex(ctx)

	var found *host.ReadReply
	var holders []string
	var failure error
	for _, e := range slices.Backward(engines) {
		reply, err := e.Read(ctx, req)
		switch {
		case err == nil:
			found = reply
			holders = append(holders, e.Database())
		case failure == nil || !fault.Is(err, fault.NotFound): // Any other error says more than "not found".
			failure = err
		}
	}

	switch len(holders) {
	case 0:
		return nil, failure
	case 1:
		return found, nil
	}
	ambiguous := fault.New(fault.InvalidArgument, "%q fits documents in %s", req.Source, strings.Join(holders, " and "))
	return nil, fault.Fix(ambiguous, "Call the tool again with one of the options as database.", holders...)
}
