package treesitter

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/anole/anole/sdk"
)

// An instance is a running copy of the module, whose functions are in guest/guest.c. It takes one call at a time,
// and must not be used after an error.
type instance struct {
	module    api.Module
	functions map[string]api.Function
	queries   map[*Query]*compiledQuery
}

// A compiledQuery has addresses in an instance's memory, and the names of the captures by number.
type compiledQuery struct {
	language, query uint64
	names           []string
}

func newInstance(m module) (*instance, error) {
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize")
	ctx := experimental.WithMemoryAllocator(context.Background(), allocator)
	running, err := m.runtime.InstantiateModule(ctx, m.compiled, config)
	if err != nil {
		return nil, err
	}
	return &instance{running, map[string]api.Function{}, map[*Query]*compiledQuery{}}, nil
}

func (in *instance) close() { _ = in.module.Close(context.Background()) } // It has no files to flush.

func (in *instance) run(q *Query, text string) ([]Match, error) {
	ctx := context.Background()
	compiled, err := in.compile(ctx, q)
	if err != nil {
		return nil, err
	}
	address, err := in.write(ctx, text)
	if err != nil {
		return nil, err
	}
	result, err := in.call(withBudget(ctx, len(text)), "run",
		compiled.language, compiled.query, uint64(q.MaxDepth), address, uint64(len(text)))
	if err != nil {
		return nil, err
	}
	matches, err := decodeMatches(in.read(result), compiled.names, len(text))
	if err != nil {
		return nil, err
	}
	_, err = in.call(ctx, "release", address)
	return matches, err
}

func (in *instance) compile(ctx context.Context, q *Query) (*compiledQuery, error) {
	if compiled, ok := in.queries[q]; ok {
		return compiled, nil
	}
	language, err := in.call(ctx, "tree_sitter_"+q.Grammar)
	if err != nil {
		return nil, err
	}
	source, err := in.write(ctx, q.Source)
	if err != nil {
		return nil, err
	}
	query, err := in.call(ctx, "query_new", language, source, uint64(len(q.Source)))
	if err != nil {
		return nil, err
	}
	// On failure the guest returns a negative number, which encodes the offset of the error.
	offset := -1 - int(int32(query))
	if offset >= 0 {
		return nil, fmt.Errorf("the query for %s has an error at %.60q", q.Grammar, q.Source[offset:])
	}
	compiled := &compiledQuery{language: language, query: query}
	for {
		name, err := in.call(ctx, "capture_name", query, uint64(len(compiled.names)))
		if err != nil {
			return nil, err
		}
		if name == 0 {
			break
		}
		compiled.names = append(compiled.names, string(in.read(name)))
	}
	in.queries[q] = compiled
	return compiled, nil
}

func (in *instance) call(ctx context.Context, name string, args ...uint64) (uint64, error) {
	if in.functions[name] == nil {
		in.functions[name] = in.module.ExportedFunction(name)
	}
	if in.functions[name] == nil {
		return 0, fmt.Errorf("the module has no function %s", name)
	}
	results, err := in.functions[name].Call(ctx, args...)
	switch {
	case errors.Is(err, errTooMuchWork):
		return 0, errTooMuchWork
	case err != nil:
		// The rest is a trace in terms of Wasm functions.
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return 0, fmt.Errorf("the parser crashed or ran out of memory (%s)", cause)
	case len(results) == 0:
		return 0, nil
	}
	return results[0], nil
}

// write copies a text into the instance's memory, and returns its address.
func (in *instance) write(ctx context.Context, text string) (uint64, error) {
	address, err := in.call(ctx, "allocate", uint64(len(text)))
	if err != nil {
		return 0, err
	}
	if !in.module.Memory().WriteString(uint32(address), text) {
		return 0, errors.New("the parser has no room for the text")
	}
	return address, nil
}

// read returns a slice of the instance's memory, which is valid until the next call. The guest describes a slice by one
// number, with the address in its high 32 bits and the length in its low 32 bits.
func (in *instance) read(slice uint64) []byte {
	// A range outside the memory reads as empty.
	data, _ := in.module.Memory().Read(uint32(slice>>32), uint32(slice))
	return data
}

// decodeMatches reads the array of captures that the guest has returned. It checks each name and range, because a
// hostile file could have corrupted the guest's memory.
func decodeMatches(data []byte, names []string, textLength int) ([]Match, error) {
	const fields, fieldSize = 4, 4
	captures := make([]Capture, len(data)/(fields*fieldSize))
	var matches []Match
	first := 0
	previous := -1
	for i := range captures {
		field := func(n int) int { return int(binary.LittleEndian.Uint32(data[(i*fields+n)*fieldSize:])) }
		match := field(0)
		name := field(1)
		r := sdk.Range{Start: field(2), End: field(3)}
		if name >= len(names) || r.Start > r.End || r.End > textLength {
			return nil, errors.New("the parser gave a node that is not in the text")
		}
		captures[i] = Capture{names[name], r}
		if match != previous {
			matches = append(matches, nil)
			first = i
			previous = match
		}
		matches[len(matches)-1] = captures[first : i+1]
	}
	return matches, nil
}
