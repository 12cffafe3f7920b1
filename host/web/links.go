package web

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/web/internal/render"
	"github.com/anole/anole/sdk"
)

// resolveLinks says where each link and picture leads. One that leads nowhere safe is left without a destination.
func resolveLinks(ctx context.Context, engine *host.Engine, from host.Document, nodes []*render.Node) error {
	linking := render.Links(nodes)
	if len(linking) == 0 {
		return nil
	}
	var links []sdk.Link
	for _, node := range linking {
		links = append(links, *node.Link)
	}
	targets, err := engine.LinkTargets(ctx, from.DocID, links)
	if err != nil {
		return err
	}

	for _, node := range linking {
		file, fragment, _ := strings.Cut(node.Link.Target, "#")
		target, isIndexed := targets[*node.Link]
		switch {
		case isIndexed:
			node.Document = &target
		case file == "":
			node.Document = &from
		case isOutsideAddress(node.Link.Target):
			node.URL = node.Link.Target
			continue
		}
		node.Heading = fragment
		unescaped, err := url.PathUnescape(fragment)
		if err == nil {
			node.Heading = unescaped
		}
	}
	return nil
}

func isOutsideAddress(target string) bool {
	address, err := url.Parse(target)
	return err == nil && slices.Contains([]string{"http", "https", "mailto"}, address.Scheme)
}
