package web

import (
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

const sample = `<!doctype html><meta charset=windows-1251><title>Ferns</title><style>p{}</style>
<body class="has-sidebar"><nav><a href=/>Home</a></nav><div class="cookie-banner">Accept all</div>
<h1>Ferns<a class=headerlink href=#top>#</a></h1><p>They <b>li</b>ke
 <a href="shade.html">shade</a>.<br>` + "\xe4\xe0" + `<script>track()</script><span hidden>secret</span>
<section id=cookie-care><h2>Care</h2><ol start=3><li>Water<ul><li><p>weekly</ul><li>Wait</ol>
<table><tr><th>Kind<th>Height<tr><td>Tree fern<td>5 m</table><pre>a  <span class=nav>b</span>
c</pre></section><footer>Copyright</footer>`

func TestOnlyTheContentIsKept(t *testing.T) {
	d := loadtest.Want(t, Loader(), "a.html", sample,
		"# Ferns\n\nThey like shade.\nда\n\n## Care\n\n3. Water\n  - weekly\n4. Wait\n\n"+
			"| Kind | Height |\n|---|---|\n| Tree fern | 5 m |\n\n```\na  b\nc\n```")
	loadtest.Cited(t, d, "Wait", sdk.Mark{Part: "cookie-care"})
	want := []sdk.Link{{Kind: sdk.LinkURL, Target: "shade.html", Text: "shade"}}
	if d.Title != "Ferns" || !slices.Equal(d.Links, want) {
		t.Errorf("%+v", d)
	}
}

func TestAShortPageOfAGeneratedSite(t *testing.T) {
	d := loadtest.Want(t, Loader(), "a.html", `<div role=main><section id="module"><span id="alias"></span>
		<h1>Module</h1><p>Opening</p></section></div>
		<div class="footer">This page is licensed to all who care to read it. <a href="/give">Donate</a></div>`,
		"# Module\n\nOpening")
	loadtest.Cited(t, d, "Opening", sdk.Mark{Part: "module"})
}

func TestPagesWithoutContent(t *testing.T) {
	loadtest.Want(t, Loader(), "a.html", "<nav><a href=a>Index</a></nav>", "Index")
	const app = "<div id=app></div><noscript>Turn scripts on</noscript><script>go()</script>"
	loadtest.Refused(t, Loader(), "a.html", app, sdk.NoText)
	loadtest.Refused(t, Loader(), "a.html", strings.Repeat("<div>", 10_000), sdk.TooLarge)
}

func FuzzLoad(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data string) { _, _ = loadtest.Try(t, Loader(), "a.html", data) })
}

func TestTitleIsThePagesOwn(t *testing.T) {
	for source, want := range map[string]string{
		"<title>Document</title><h1>Ferns</h1>":              "Ferns",
		"<title>Writing robots.txt</title><h1>Robots</h1>":   "Writing robots.txt",
		"<title>Untitled</title><h2>Ferns</h2><h2>Moss</h2>": "",
	} {
		d, err := loadtest.Try(t, Loader(), "a.html", source)
		if err != nil || d.Title != want {
			t.Errorf("%s: got %q, %v; want %q", source, d.Title, err, want)
		}
	}
}
