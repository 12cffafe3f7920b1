package site

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/sdk"
)

// page is what a crawler needs to know of a response.
type page struct {
	links []*url.URL
	// canonical is the URL that it calls its own, or nil.
	canonical         *url.URL
	noIndex, noFollow bool
	title             string
	textBytes         int
}

// markdownLink matches the target of [text](target) and of [label]: target, and a URL by itself.
var markdownLink = regexp.MustCompile(
	`\]\(\s*<?([^\s()<>]+)|(?m)^\[[^\]]+\]:\s*<?([^\s<>]+)|(https?://[^\s<>()"']*[\w/])`)

func scan(u *url.URL, response sdk.Response) page {
	var p page
	p.applyDirectives(response.Headers["x-robots-tag"])
	extension := extensionOf(response)
	switch {
	case extension == ".html":
		p.scanHTML(u, response.Body)
	case extension == ".md", strings.HasSuffix(u.Path, "/llms.txt"):
		p.textBytes = len(response.Body)
		for _, match := range markdownLink.FindAllSubmatch(response.Body, -1) {
			p.addLink(u, cmp.Or(string(match[1]), string(match[2]), string(match[3])))
		}
	}
	return p
}

func (p *page) addLink(base *url.URL, link string) {
	u := resolve(base, link)
	if u != nil {
		p.links = append(p.links, u)
	}
}

// applyDirectives reads directives such as "noindex, nofollow". It ignores those that follow another crawler's name, as
// in "otherbot: noindex".
func (p *page) applyDirectives(directives string) {
	isForUs := true
	for directive := range strings.SplitSeq(strings.ToLower(directives), ",") {
		name, rest, hasName := strings.Cut(strings.TrimSpace(directive), ":")
		if hasName && !strings.HasPrefix(name, "max-") && name != "unavailable_after" {
			isForUs = name == agent
			directive = rest
		}
		for word := range strings.FieldsSeq(directive) {
			p.noIndex = p.noIndex || isForUs && (word == "noindex" || word == "none")
			p.noFollow = p.noFollow || isForUs && (word == "nofollow" || word == "none")
		}
	}
}

// scanHTML goes through the tags without building a tree, which takes a fraction of the time.
func (p *page) scanHTML(base *url.URL, data []byte) {
	tokens := html.NewTokenizer(bytes.NewReader(data))
	// A page links to each of its neighbours many times over, at different anchors.
	seen := map[string]bool{}
	var inside atom.Atom
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			return
		case html.TextToken:
			if inside == atom.Title && p.title == "" {
				p.title = string(tokens.Text())
			} else if inside != atom.Script && inside != atom.Style {
				p.textBytes += len(bytes.TrimSpace(tokens.Raw()))
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			inside = atom.Lookup(name)
			switch inside {
			case atom.Base:
				base = cmp.Or(resolve(base, attributes(tokens)["href"]), base)
			case atom.A, atom.Area, atom.Frame, atom.Iframe, atom.Link, atom.Meta:
				link, _, _ := strings.Cut(p.linkIn(inside, attributes(tokens), base), "#")
				if link != "" && !seen[link] {
					seen[link] = true
					p.addLink(base, link)
				}
			}
		default:
			inside = 0
		}
	}
}

func attributes(tokens *html.Tokenizer) map[string]string {
	all := map[string]string{}
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		all[string(key)] = string(value)
	}
	return all
}

var refresh = regexp.MustCompile(`(?i)^\s*(\d+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)

// linkIn returns the link to follow in a tag, if it has one, and notes what else the tag says to a crawler.
func (p *page) linkIn(tag atom.Atom, attributes map[string]string, base *url.URL) string {
	relations := strings.Fields(strings.ToLower(attributes["rel"]))
	name := strings.ToLower(attributes["name"])
	switch {
	case tag == atom.Meta && (name == "robots" || name == agent):
		p.applyDirectives(attributes["content"])
	case tag == atom.Meta && strings.EqualFold(attributes["http-equiv"], "refresh"):
		match := refresh.FindStringSubmatch(attributes["content"])
		if match != nil {
			// A page that leads on at once is a redirect.
			p.noIndex = p.noIndex || match[1] == "0"
			return match[2]
		}
	case tag == atom.Link && slices.Contains(relations, "canonical"):
		p.canonical = resolve(base, attributes["href"])
	case tag == atom.Link && !slices.Contains(relations, "next"), slices.Contains(relations, "nofollow"):
	default:
		return cmp.Or(attributes["href"], attributes["src"])
	}
	return ""
}
