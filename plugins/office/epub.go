package office

import (
	"regexp"
	"strings"
	"sync"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/pack"
	"github.com/anole/anole/plugins/internal/page"
	"github.com/anole/anole/sdk"
)

// selfClosed finds tags such as <title/>. XHTML ends them there, and an HTML
// parser would put the rest of the chapter inside.
var selfClosed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(title|script|style|textarea|iframe|a|span|div|p|audio|video|canvas|rt|h[1-6])(\s[^<>]*)?/>`)
})

func (f file) book() {
	f.ContentType = "epub"
	name := f.XML("META-INF/container.xml").Find("rootfile").Attr("full-path")
	f.Need(name)
	contents := f.XML(name)
	f.properties(contents.Find("metadata"))
	items, locked := map[string]*markup.Node{}, map[string]bool{}
	for item := range contents.Find("manifest").All("item") {
		items[item.Attr("id")] = item
	}
	// Books without DRM encrypt their fonts, so only a chapter counts.
	for reference := range f.XML("META-INF/encryption.xml").All("CipherReference") {
		locked[pack.Resolve("", reference.Attr("URI"))] = true
	}
	for reference := range contents.Find("spine").All("itemref") {
		item := items[reference.Attr("idref")]
		chapter := pack.Resolve(name, item.Attr("href"))
		switch kind := item.Attr("media-type"); {
		case locked[chapter]:
			f.refuse(sdk.Encrypted, "the book is encrypted by DRM; get a copy without it")
		case !strings.Contains(kind, "html") && !strings.Contains(kind, "xml"), strings.Contains(" "+item.Attr("properties")+" ", " nav "):
		case !f.Has(chapter):
			f.Warnings = append(f.Warnings[:min(len(f.Warnings), 9)], "the book lacks its chapter "+strings.ToValidUTF8(chapter[1:], "?"))
		default:
			f.Mark(sdk.Mark{Part: item.Attr("href")})
			f.chapter(f.Bytes(chapter))
		}
	}
}

func (f file) chapter(data []byte) {
	source, err := decode.Document(data, markup.Declared(data))
	if err != nil {
		f.refuse(sdk.Damaged, "the book is damaged: a chapter is not text")
		return
	}
	root, err := page.Parse(selfClosed().ReplaceAllString(source.Text, "<$1$2></$1>"))
	if err != nil {
		f.Err = err
		return
	}
	page.Write(f.Writer, root, false)
}
