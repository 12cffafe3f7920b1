package rpc

import (
	"context"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/anole/anole/internal/fault"
)

// A budget is the most text in one reply. It counts bytes, which are never fewer than characters.
const (
	// UsualBudget is the limit of Gemini CLI, and less than those of Claude Code and Claude Desktop.
	UsualBudget = 40_000
	// MinBudget has room for the replies that cannot be shortened.
	MinBudget = 8_000
	// MaxBudget leaves room for pictures within the clients' limits on a whole result.
	MaxBudget = 200_000
)

// clientBudgets has the clients that take less, by the names that they give themselves.
var clientBudgets = map[string]int{
	// For some models Codex drops the middle of a result over 10,000 bytes, which breaks its JSON. A server is not told
	// the model. The rest is room for the lines that Codex puts before a result.
	"codex-mcp-client": 9_800,
}

// CheckBudget refuses a budget that replies cannot be fitted to. Zero stands for each client's own.
func CheckBudget(budget int) error {
	if budget == 0 || budget >= MinBudget && budget <= MaxBudget {
		return nil
	}
	return fault.Invalid("Give a number in that range, or leave --max-reply out.",
		"the size of a reply must be from %d to %d bytes, and not %d", MinBudget, MaxBudget, budget)
}

// Budget returns the budget for the client that has made a request.
func (s *Server) Budget(ctx context.Context) int {
	if s.MaxReply > 0 {
		return s.MaxReply
	}
	budget, isKnown := clientBudgets[clientName(ctx)]
	if !isKnown {
		return UsualBudget
	}
	return budget
}

// clientName looks in the request, where protocol 2026-07-28 has it, and then in the handshake.
func clientName(ctx context.Context) string {
	request := mcpserver.RequestProtocolInfoFromContext(ctx)
	if request != nil && request.ClientInfo != nil {
		return request.ClientInfo.Name
	}
	session, ok := mcpserver.ClientSessionFromContext(ctx).(mcpserver.SessionWithClientInfo)
	if !ok {
		return ""
	}
	return session.GetClientInfo().Name
}
