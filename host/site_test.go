package host_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/plugins/stock"
)

// A website is a server whose files a test can change. A file that says "404" is answered with that status, and one
// that says "-> /a" with a redirect. ORIGIN in a file stands for the server's URL.
type website struct {
	url string
	// validator is "etag", "time" or "". Token, if set, is needed for every request.
	validator, token string

	mu    sync.Mutex
	files map[string]string
	// edits counts the changes to each file. Asked has the path of each request, and sent that of each whole body.
	edits       map[string]int
	asked, sent []string
}

func newWebsite(t *testing.T, files map[string]string) *website {
	s := &website{validator: "etag", files: files, edits: map[string]int{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *website) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := r.URL.Path
	s.asked = append(s.asked, path)
	body := strings.ReplaceAll(s.files[path], "ORIGIN", s.url)
	status, _ := strconv.Atoi(body)
	switch {
	case s.token != "" && r.Header.Get("Authorization") != "Bearer "+s.token:
		w.WriteHeader(http.StatusUnauthorized)
	case body == "":
		w.WriteHeader(http.StatusNotFound)
	case status > 0:
		w.WriteHeader(status)
	case strings.HasPrefix(body, "-> "):
		http.Redirect(w, r, body[3:], http.StatusMovedPermanently)
	default:
		var modified time.Time
		switch s.validator {
		case "time":
			modified = time.Date(2020, 1, 1+s.edits[path], 0, 0, 0, 0, time.UTC)
		case "etag":
			w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(body))))
		}
		http.ServeContent(w, r, path, modified, strings.NewReader(body))
		if w.Header().Get("Content-Type") != "" {
			s.sent = append(s.sent, path)
		}
	}
}

func (s *website) set(path, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = body
	s.edits[path]++
}

// log returns what was asked for and sent since the last call.
func (s *website) log() (asked, sent []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() { s.asked, s.sent = nil, nil }()
	return s.asked, s.sent
}

func webPage(text string, links ...string) string {
	var menu strings.Builder
	for _, link := range links {
		fmt.Fprintf(&menu, `<a href="%s">signpost</a> `, link)
	}
	return fmt.Sprintf(`<html><body><nav>%s</nav><main><section id="about"><span id="old"></span><h1>Page</h1>`+
		`<p>An animal: %s.</p></section></main></body></html>`, menu.String(), text)
}

// withHead adds a head element to a page.
func withHead(head, page string) string {
	return strings.Replace(page, "<body>", "<head>"+head+"</head><body>", 1)
}

// inSandbox runs the stock plugins as Wasm.
func inSandbox(o *host.Options) { o.Modules = stock.Modules() }

func (k *kb) hasPages(s *website, paths ...string) {
	k.Helper()
	var want []string
	for _, path := range slices.Sorted(slices.Values(paths)) {
		want = append(want, s.url+path)
	}
	k.finds("animal", want...)
}

// A sync follows new, changed and removed pages, and downloads none again that the server says is unchanged.
func TestASiteIsFollowed(t *testing.T) {
	for _, validator := range []string{"etag", "time", ""} {
		t.Run(validator, func(t *testing.T) {
			s := newWebsite(t, map[string]string{
				"/docs/":       webPage("home", "a.html#about", "b.html", "later.html"),
				"/docs/a.html": webPage("otter"),
				"/docs/b.html": webPage("badger"),
			})
			s.validator = validator
			k := newKB(t, nil)
			if validator == "etag" {
				k = openKB(t, k.dir, inSandbox)
			}
			k.expect(k.ingestAddress(s.url+"/docs/"), counts{processed: 3})
			k.finds("signpost")
			if _, sent := s.log(); len(sent) != 3 {
				t.Errorf("the first ingest has downloaded %q", sent)
			}
			citation := k.search(host.SearchRequest{Query: "otter"}).Results[0].Citation
			_, err := k.Read(k.Context(), host.ReadRequest{Source: citation})
			if err != nil || citation != s.url+"/docs/a.html#about" {
				t.Errorf("the citation %s: %v", citation, err)
			}

			k.syncExpecting(counts{unchanged: 3})
			if _, sent := s.log(); validator != "" && len(sent) > 0 {
				t.Errorf("the second sync has downloaded %q", sent)
			}

			s.set("/docs/a.html", webPage("marten", "new.html"))
			s.set("/docs/new.html", webPage("heron"))
			s.set("/docs/later.html", webPage("egret"))
			s.set("/docs/b.html", "")
			k.syncExpecting(counts{processed: 3, unchanged: 1, removed: 1})
			k.hasPages(s, "/docs/", "/docs/a.html", "/docs/new.html", "/docs/later.html")
			k.finds("otter")
		})
	}
}

func TestEndlessLinksEndAtTheLimit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		month, _ := strconv.Atoi(r.URL.Query().Get("month"))
		fmt.Fprint(w, webPage(r.URL.RawQuery, fmt.Sprint("?month=", month+1), fmt.Sprint("?month=", month-1)))
	}))
	defer server.Close()
	k := newKB(t, nil)
	reply := k.ingestAddress(server.URL+"/calendar/", func(r *host.IngestRequest) { r.MaxPages = 12 })
	k.expect(reply, counts{processed: 12})
	wantWarning(t, reply.Warnings, "limit of 12 pages")
	wantWarning(t, k.syncExpecting(counts{unchanged: 12}).Warnings, "limit of 12 pages")
}

func TestWhichPagesOfASiteAreTaken(t *testing.T) {
	other := newWebsite(t, map[string]string{})
	s := newWebsite(t, map[string]string{
		"/robots.txt": "Disallow: /\nUser-agent: *\nCrawl-delay: soon\nDisallow: /docs/secret # not this\n" +
			"Sitemap: ORIGIN/maps.xml",
		"/maps.xml": "<sitemapindex><sitemap><loc>ORIGIN/map.xml.gz</loc></sitemap></sitemapindex>",
		"/llms.txt": "# Site\n- [A](/docs/a.md)\n- [Notes](ORIGIN/docs/notes.md): more",
		"/docs":     "-> /docs/",
		"/docs/": webPage("home", "index.html", "a.html?utm_source=x", "old.html", "copy.html", "hub.html", "bucket/",
			"secret.html", "../blog.html", "/docs-old/", "logo.png", "genindex.html", "away.html", "wrong.html",
			other.url),
		"/docs/a.html":            webPage("otter"),
		"/docs/a.md":              "An animal: otter.",
		"/docs/notes.md":          "An animal: stoat.",
		"/docs/old.html":          "-> a.html",
		"/docs/away.html":         "-> " + other.url,
		"/docs/copy.html":         withHead(`<link rel="canonical" href="a.html">`, webPage("otter")),
		"/docs/wrong.html":        withHead(`<link rel="canonical" href="/docs/">`, webPage("weasel")),
		"/docs/hub.html":          withHead(`<meta name="robots" content="noindex">`, webPage("hub", "end.html")),
		"/docs/end.html":          withHead(`<meta name="robots" content="nofollow">`, webPage("end", "beyond.html")),
		"/docs/bucket/index.html": webPage("vole"),
		"/docs/orphan.html":       webPage("heron"),
	})
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	fmt.Fprintf(zip, "<urlset><url><loc>%s/docs/orphan.html</loc></url></urlset>", s.url)
	must(t, zip.Close())
	s.set("/map.xml.gz", packed.String())

	k := newKB(t, nil)
	k.expect(k.ingestAddress(s.url+"/docs"), counts{processed: 7})
	k.hasPages(s, "/docs/", "/docs/a.html", "/docs/notes.md", "/docs/wrong.html", "/docs/end.html",
		"/docs/bucket/index.html", "/docs/orphan.html")
	asked, _ := s.log()
	for path := range strings.FieldsSeq("/docs/secret.html /blog.html /docs-old/ /docs/logo.png /docs/beyond.html") {
		if slices.Contains(asked, path) {
			t.Errorf("%s was asked for", path)
		}
	}
	if asked, _ := other.log(); len(asked) > 0 {
		t.Errorf("another origin was asked for %q", asked)
	}
	k.syncExpecting(counts{unchanged: 7})

	// What is newly allowed is found through a page that has not changed, and what is newly forbidden goes.
	s.set("/docs/secret.html", webPage("mole"))
	s.set("/robots.txt", "User-agent: anole\nDisallow: /docs/wrong")
	k.syncExpecting(counts{processed: 1, unchanged: 6, removed: 1})
}

func TestAnOutageRemovesNothing(t *testing.T) {
	files := map[string]string{"/": webPage("home")}
	for i := range 12 {
		path := fmt.Sprintf("/%d.html", i)
		files[path] = webPage(path)
		files["/llms.txt"] += fmt.Sprintf("- [Page](%s)\n", path)
	}
	s := newWebsite(t, maps.Clone(files))
	k := newKB(t, nil)
	k.expect(k.ingestAddress(s.url), counts{processed: 13})

	s.set("/llms.txt", "- [Page](/1.html)")
	s.set("/sitemap.xml", "<urlset><url><loc>ORIGIN/1.html</loc></url><url><lo")
	wantWarning(t, k.syncExpecting(counts{unchanged: 13}).Warnings, "sitemap")
	s.set("/3.html", "500")
	k.syncExpecting(counts{unchanged: 12, failed: 1})
	for _, answer := range []string{"503", "404", "403"} {
		for path := range files {
			s.set(path, answer)
		}
		k.syncExpecting(counts{failed: 1})
	}
	s.set("/", files["/"])
	for i := range 12 {
		s.set(fmt.Sprintf("/%d.html", i), "-> /")
	}
	wantWarning(t, k.syncExpecting(counts{unchanged: 1}).Warnings, "outage")
	k.expect(k.ingestAddress(s.url), counts{unchanged: 1, removed: 12})
}

func TestAStartThatLeadsElsewhereNamesTheURLToUse(t *testing.T) {
	other := newWebsite(t, map[string]string{})
	s := newWebsite(t, map[string]string{"/docs/": "-> " + other.url + "/v2/index.html"})
	k := newKB(t, nil)
	_, err := k.tryAddress(s.url + "/docs/")
	if err == nil || !strings.HasSuffix(err.Error(), "anole ingest "+other.url+"/v2/") {
		t.Errorf("got %v", err)
	}
	_, err = k.Sync(k.Context())
	wantCode(t, err, fault.NotFound)
}

func TestAStrangersAddressIsNotFetched(t *testing.T) {
	s := newWebsite(t, map[string]string{"/": webPage("home")})
	s.token = "a-token-for-tests"
	t.Setenv("DOCS_TOKEN", s.token)
	k := newKB(t, nil)
	k.ingestAddress(s.url, func(r *host.IngestRequest) { r.TokenEnv = new("DOCS_TOKEN") })
	if k.isOnDisk(s.token) {
		t.Error("the token is stored")
	}
	_, err := k.tryAddress(s.url, func(r *host.IngestRequest) { r.TokenEnv = new("MISSPELT_TOKEN") })
	wantCode(t, err, fault.InvalidArgument)
	s.log()

	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	wantWarning(t, k.syncExpecting(counts{}).Warnings, "anole trust")
	k.rebuild()
	_, err = k.tryAddress(s.url)
	wantCode(t, err, fault.NotTrusted)
	if asked, _ := s.log(); len(asked) > 0 {
		t.Errorf("%q was asked for", asked)
	}
	k.hasPages(s, "/")

	claims, err := k.Claims(k.Context())
	must(t, err)
	for i := range claims {
		claims[i].Trusted = true
	}
	must(t, k.SetTrust(claims))
	k.syncExpecting(counts{unchanged: 1})
}

func TestAnAssistantKeepsToPublicURLs(t *testing.T) {
	needsFolder(t)
	s := newWebsite(t, map[string]string{"/": webPage("home")})
	k := newKB(t, map[string]string{"notes/a.txt": "words"})
	k.ingest(keywordsOnly, "notes")
	server := k.served("notes")
	req := host.IngestRequest{Paths: []string{s.url}}
	_, err := server.Ingest(k.Context(), req)
	wantCode(t, err, fault.InvalidArgument)
	if asked, _ := s.log(); len(asked) > 0 {
		t.Errorf("%q was asked for", asked)
	}
	req.AllowPrivateURLs = true
	k.expect(server.run(req), counts{processed: 1})
	server.hasPages(s, "/")
}

// A page under two addresses is one document, and the outer address takes it over when the inner is deleted.
func TestAddressesThatOverlap(t *testing.T) {
	s := newWebsite(t, map[string]string{"/": webPage("home", "api/"), "/api/": webPage("otter")})
	k := newKB(t, nil)
	k.ingestAddress(s.url + "/api/")
	k.expect(k.ingestAddress(s.url), counts{processed: 1})
	k.syncExpecting(counts{unchanged: 2})
	k.delete(s.url + "/api")
	k.hasPages(s, "/")
	k.syncExpecting(counts{processed: 1, unchanged: 1})
}

func TestASiteThatLeadsToItsLoginKeepsItsPages(t *testing.T) {
	pages := map[string]string{
		"/": webPage("home", "a.html", "b.html"), "/a.html": webPage("otter"), "/b.html": webPage("badger"),
	}
	s := newWebsite(t, maps.Clone(pages))
	k := newKB(t, nil)
	k.ingestAddress(s.url + "/")
	s.set("/login", "<html><body><p>Sign in</p></body></html>")
	for path := range pages {
		s.set(path, "-> /login?next="+path)
	}
	reply := k.sync()
	if got := reasons(reply.Errors); !strings.Contains(got, "all redirect to /login") {
		t.Errorf("the errors are %q", got)
	}
	k.hasPages(s, "/", "/a.html", "/b.html")

	// A start page that has moved is no outage.
	s.set("/", "-> /a.html")
	s.set("/a.html", pages["/a.html"])
	s.set("/b.html", pages["/b.html"])
	k.sync()
	k.hasPages(s, "/a.html", "/b.html")
}

func TestDeletingACitationOfTheStartPageLeavesTheSite(t *testing.T) {
	s := newWebsite(t, map[string]string{"/docs/": webPage("home", "a.html"), "/docs/a.html": webPage("otter")})
	k := newKB(t, nil)
	k.ingestAddress(s.url + "/docs/")
	_, err := k.Delete(t.Context(), s.url+"/docs/#about")
	wantCode(t, err, "NOT_FOUND")
	k.hasPages(s, "/docs/", "/docs/a.html")
}

func TestAPageThatWasIngestedAgainByNameCanBeDeleted(t *testing.T) {
	s := newWebsite(t, map[string]string{"/docs/": webPage("home", "a.html"), "/docs/a.html": webPage("otter")})
	k := newKB(t, nil)
	k.ingestAddress(s.url + "/docs/")
	k.ingestAddress(s.url + "/docs/a.html")
	k.delete(s.url + "/docs/a.html")
	k.hasPages(s, "/docs/")
	k.sync()
	k.hasPages(s, "/docs/")
}

func TestAddingATransformerErasesTheEarlierTextOfASite(t *testing.T) {
	s := newWebsite(t, map[string]string{
		"/": `<html><body><h1 id="case-zq-7719">Case ZQ 7719</h1><p>An animal, <a href="bad.html">another</a> and ` +
			`<a href="#case-zq-7719">this</a>.</p></body></html>`,
		"/bad.html": webPage("poison"),
	})
	k := newKB(t, nil)
	k.ingestAddress(s.url + "/")
	check := func(when string) {
		k.hasPages(s, "/")
		citation := k.search(host.SearchRequest{Query: "animal"}).Results[0].Citation
		if strings.Contains(citation, "zq-7719") || k.isOnDisk("zq-7719") {
			t.Errorf("%s, the anchor is kept, and the citation is %s", when, citation)
		}
	}
	k.ingest(settings{"transformers": "redact,editor", "transformers.redact.patterns": `ZQ \d+`})
	check("after the change of settings")
	k.sync()
	check("after a sync")
}
