// Package web is the stock loader for HTML.
package web

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/page"
	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

// Loader returns the "html" loader.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "html",
			Version:     "2",
			Description: "Web pages, without their navigation and scripts.",
			Settings: []sdk.Setting{
				{Name: "whole_page", Type: sdk.Boolean, Default: false, Description: "Keep navigation, sidebars and footers too."},
			},
		},
		Match: []string{"*.html", "*.htm", "*.xhtml"},
		Load:  load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	source, err := decode.Document(file.Data, markup.Declared(file.Data))
	if err != nil || strings.TrimSpace(source.Text) == "" {
		return nil, err
	}
	root, err := page.Parse(source.Text)
	if err != nil {
		return nil, err
	}
	w := &compose.Writer{Document: sdk.Document{ContentType: "html", Warnings: source.Warnings}}
	for n := range root.Descendants() {
		if n.DataAtom == atom.Title && n.Namespace == "" {
			w.Title = cmp.Or(w.Title, title.FromProperty(page.Text(n)))
		} else if n.DataAtom == atom.Meta {
			key := map[string]string{"description": "description", "author": "author", "keywords": "tags", "article:published_time": "date"}
			if key := key[strings.ToLower(cmp.Or(page.Attr(n, "name"), page.Attr(n, "property")))]; key != "" {
				w.Meta(key, page.Attr(n, "content"))
			}
		}
	}
	if !settings.Bool("whole_page") {
		page.Write(w, page.Content(root), true)
	}
	if w.Len() == 0 { // a page of nothing but navigation is still worth finding
		root, _ = page.Parse(source.Text)
		page.Write(w, root, true)
	}
	return w.Finish("the page has no text; if a script writes it, save it from a browser as a complete page")
}
