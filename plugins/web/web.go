// Package web is the stock loader for HTML. Most of the work is done by package page, which e-books share.
package web

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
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
			Version:     "3",
			Description: "Web pages, without their navigation and scripts.",
			Settings: []sdk.Setting{
				{
					Name: "whole_page", Type: sdk.Boolean, Default: false,
					Description: "Keep navigation, sidebars and footers too.",
				},
				decode.Setting,
			},
		},
		Match: []string{"*.html", "*.htm", "*.xhtml"},
		Load:  load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	source, err := decode.File(settings, file.Data, markup.Declared(file.Data))
	if err != nil || strings.TrimSpace(source.Text) == "" {
		return nil, err
	}
	text := source.Text
	if strings.HasSuffix(file.Name, mailBody) {
		return loadMailBody(text)
	}
	if strings.HasSuffix(strings.ToLower(file.Name), ".xhtml") || strings.HasPrefix(text, "<?xml") {
		text = page.FromXHTML(text)
	}

	w := &compose.Writer{Document: sdk.Document{ContentType: "html", Warnings: source.Warnings}}
	// Clutter is judged against the whole page, so it stays in a page that is too large to parse at once.
	if !settings.Bool("whole_page") && len(text) <= page.LargestWhole {
		err = write(w, text, page.RemoveClutter)
	}
	// A page of nothing but navigation is still worth finding.
	if err == nil && w.Len() == 0 {
		err = write(w, text, func(*html.Node) {})
	}
	if err != nil {
		return nil, err
	}
	if len(w.Warnings) > 0 {
		return w.Finish("the page has no text that can be read: " + w.Warnings[0])
	}
	return w.Finish("the page has no text; if a script writes it, save it from a browser as a complete page")
}

func write(w *compose.Writer, text string, trim func(*html.Node)) error {
	for root, err := range page.Trees(text) {
		if err != nil || w.Full() {
			return err
		}
		readProperties(w, root)
		trim(root)
		page.Write(w, root, true)
	}
	return nil
}

// metadataKeys has the key for each name of a <meta> that is kept.
var metadataKeys = map[string]string{
	"description": "description", "author": "author", "keywords": "tags", "article:published_time": "date",
}

func readProperties(w *compose.Writer, root *html.Node) {
	for n := range root.Descendants() {
		switch {
		case n.DataAtom == atom.Title && n.Namespace == "":
			w.Title = cmp.Or(w.Title, title.FromProperty(page.Text(n)))
		case n.DataAtom == atom.Meta:
			key := metadataKeys[strings.ToLower(cmp.Or(page.Attr(n, "name"), page.Attr(n, "property")))]
			if key != "" {
				w.Meta(key, page.Attr(n, "content"))
			}
		}
	}
}
