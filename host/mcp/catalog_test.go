package mcp

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

const siteIndex = `[
 {"filename": "index", "url": "/./index", "tags": ["[.]"], "hide": 0, "notable": 1, "grade": 0, "category": null},
 {"filename": "parte-10", "url": "/curso/es/parte-10", "tags": ["[iam", "nube]", "[curso]"], "hide": 0,
  "category": "curso", "language": "es", "title": "Permisos con IAM"},
 {"filename": "parte-2", "url": "/curso/es/parte-2", "tags": ["XDB", "nube"], "hide": 0,
  "category": "curso", "language": "es", "description": "Sobre almacenes"},
 {"filename": "deep", "url": "/c/deep", "tags": [], "hide": 0, "category": "c"},
 {"filename": "plan", "url": "/lost/plan", "hide": 0, "title": "Sin cuerpo"},
 {"filename": "staff", "url": "/curso/staff", "tags": ["ZZSTAFF"], "hide": 1,
  "category": "curso", "title": "ZZSTAFF"},
 {"filename": "plan", "url": "/zzvault/plan", "tags": ["ZZVAULT"], "hide": 2,
  "category": "zzvault", "title": "ZZVAULT"}]`

func siteFiles() map[string]string {
	return map[string]string{
		"web/docs/public/_index.json": siteIndex,
		"web/docs/index.md": "# Inicio\n\nVer [IAM](/curso/es/parte-10), [[parte-2]] y [más](./a/b/c/deep.md#uno). " +
			"También [[staff]].",
		"web/docs/curso/es/parte-10.md": "# IAM\n\nLas políticas de IAM dan permisos a los usuarios de la nube.",
		"web/docs/curso/es/parte-2.md": "---\nhide: 9\n---\n# Datos\n\n" +
			strings.Repeat("La base XDB guarda las configuraciones de los equipos. ", 60) + "[Sigue](parte-10)",
		"web/docs/a/b/c/deep.md":      "",
		"web/docs/curso/staff.md":     "treasure ZZSTAFF [IAM](/curso/es/parte-10)",
		"web/docs/zzvault/plan.md":    "treasure ZZVAULT [[parte-2]]",
		"bad/docs/public/_index.json": `[{"title": "ZZVAULT"`,
		"bad/docs/page.md":            "treasure ZZVAULT",
	}
}

func catalogSession(t *testing.T, dir string, c host.CatalogOptions) *session {
	engine := open(t, host.Options{Catalog: c})
	opts := Options{Toolsets: everything, Ingest: host.IngestRequest{Sites: c.Folders != nil}}
	return connect(t, dir, engine, opts, time.Minute)
}

func TestCatalog(t *testing.T) {
	sites := host.CatalogOptions{Folders: []string{"bad", "web"}, Labels: []string{"", "kb"}}
	s := catalogSession(t, enter(t, siteFiles()), sites)
	s.has(s.call("list_sites", nil), "not valid JSON", `"count":5`, `"site":"kb"`, `"source":"kb:/lost/plan"`)
	s.has(s.call("catalog_summary", fields{"site": "kb"}),
		`"total":5`, `"categories":{"c":1,"curso":2}`, `"tags":{"XDB":1,"iam":1,"nube":2}`, `"languages":{"es":2}`)
	s.has(s.call("catalog_summary", fields{"site": "nope"}), "NOT_FOUND", `"kb"`)
	for _, c := range []struct {
		args fields
		want string
	}{
		{fields{"query": "configuracion"}, "kb:/curso/es/parte-2"}, //nolint:misspell // Spanish, without its accent
		{fields{"query": "xdb"}, "kb:/curso/es/parte-2"},
		{fields{"query": "IAM", "category": "curso"}, "kb:/curso/es/parte-10"},
		{fields{"query": "nube", "tags": []string{"NUBE", "iam", "curso"}}, "kb:/curso/es/parte-10"},
		{fields{"query": "almacenes", "tags": "xdb, nube", "language": "es"}, "kb:/curso/es/parte-2"},
		{fields{"query": "cuerpo"}, "kb:/lost/plan"},
	} {
		s.has(s.call("search_content", c.args), `"id":"`+c.want+`"`, `"results_count":1`, `"search_mode":"fulltext"`)
	}
	s.has(s.call("search_content", fields{"query": "xdb", "category": "none"}), `"results":[]`)
	s.has(s.call("get_entry", fields{"id": "kb:/./index"}),
		`"links":["kb:/curso/es/parte-10","kb:/curso/es/parte-2","kb:/c/deep"]`, `"category":null`, `"title":"Inicio"`)
	s.has(s.call("get_entry", fields{"id": "kb:/curso/es/parte-10"}),
		`"backlinks":["kb:/./index","kb:/curso/es/parte-2"]`, `"tags":["iam","nube"]`, "políticas")
	s.has(s.call("get_entry", fields{"id": "kb:/c/deep"}), `"source":"web/docs/a/b/c/deep.md"`)
	entries := s.call("list_series", fields{"category": "curso"})["entries"].([]any)
	if len(entries) != 2 || entries[0].(fields)["filename"] != "parte-2" {
		t.Errorf("%v", entries)
	}
	s.has(s.call("reload_catalog", nil), `"documents_unchanged":5`, `"document_errors":2`)

	// A page moves, and another is hidden. The watcher may get there before the reload.
	must(t, os.Rename("web/docs/a/b/c", "web/docs/c"))
	withHiddenPage := strings.Replace(siteIndex, `["XDB", "nube"], "hide": 0`, `[], "hide": 1`, 1)
	testenv.Write(t, "web/docs/public/_index.json", withHiddenPage)
	s.has(s.call("reload_catalog", nil), `"documents":4`)
	s.has(s.call("get_entry", fields{"id": "kb:/c/deep"}), `"source":"web/docs/c/deep.md"`)
	s.has(s.call("search", fields{"query": "XDB"}), "!configuraciones")

	// A broken index keeps its pages.
	testenv.Write(t, "web/docs/public/_index.json", "{")
	s.has(s.call("reload_catalog", nil), `"documents":4`, `"document_errors":2`)
	testenv.Write(t, "web/docs/public/_index.json", `[]`)
	isEmpty := func() bool { return s.call("catalog_summary", nil)["total"] == 0.0 }
	testenv.Eventually(t, "the watcher reads the index", isEmpty)
}

func TestMetadataOnly(t *testing.T) {
	sites := host.CatalogOptions{Folders: []string{"web"}, MetadataOnly: true, Visibility: "protected"}
	s := catalogSession(t, enter(t, siteFiles()), sites)
	s.has(s.call("reload_catalog", nil), `"documents":6`, `"document_errors":0`)
	s.has(s.call("search_content", fields{"query": "configuraciones"}), `"results":[]`)
	s.has(s.call("search_content", fields{"query": "XDB"}), "web:/curso/es/parte-2")

	const id = "web:/curso/es/parte-2"
	s.has(s.call("get_entry", fields{"id": id}), "guarda las configuraciones")
	s.has(s.call("read_document", fields{"id": id, "offset": 1000, "max_chars": 100}), "XDB", `"next_offset":1100`)
	s.has(s.call("get_entry", fields{"id": "web:/lost/plan"}), "Sin cuerpo", "!ZZVAULT")
	s.has(s.call("read_document", fields{"id": "web:/zzvault/plan"}), "NOT_FOUND", "!ZZVAULT")

	must(t, os.Rename("web/docs/curso/es/parte-2.md", "web/docs/curso/es/.parte-2.md.icloud"))
	s.has(s.call("reload_catalog", nil), `"documents_unchanged":6`)
	s.has(s.call("get_entry", fields{"id": id}), "only in the cloud")
}

func TestBorrowedIDOpensNoBody(t *testing.T) {
	dir := enter(t, siteFiles())
	engine := open(t, host.Options{Catalog: host.CatalogOptions{Folders: []string{"web"}, MetadataOnly: true}})
	s := connect(t, dir, engine, Options{Toolsets: everything}, time.Minute)
	const id = "web:/curso/es/parte-2"
	s.call("add_text", fields{"doc_id": id, "text": "oak"})
	s.has(s.call("read_document", fields{"id": id}), `"text":"oak"`)
}

func TestNothingShowsAHiddenPage(t *testing.T) {
	dir := enter(t, siteFiles())
	must(t, os.Symlink("web/docs/zzvault/plan.md", "link.md"))
	// The files are ingested as they are, and then by a server that may see every page.
	_, err := open(t, host.Options{}).Ingest(t.Context(), host.IngestRequest{Paths: []string{"."}})
	must(t, err)
	sites := []string{"web", "bad"}
	all := catalogSession(t, dir, host.CatalogOptions{Folders: sites, Visibility: "all"})
	all.has(all.call("get_entry", fields{"id": "web:/zzvault/plan"}), "treasure ZZVAULT")

	for _, c := range []host.CatalogOptions{{Folders: sites}, {}} {
		s := catalogSession(t, dir, c)
		s.has(s.call("get_stats", nil), `"total_documents":5`, `"file_types":{".md":5}`)
		s.has(s.call("get_entry", fields{"id": "web:/curso/es/parte-2"}), `"backlinks":["web:/./index"]`)
		names := []string{
			"treasure", ".", "web/docs", "link.md", "plan.md", "staff.md",
			"web/docs/public/_index.json", "bad/docs/page.md",
		}
		s.sweep(names[:testenv.Size(3, len(names))], "ZZVAULT", "ZZSTAFF", "zzvault", "curso/staff")
		// An error may repeat the name that it was given.
		s.sweep([]string{"web:/curso/staff", "web/docs/zzvault/plan.md"}, "ZZVAULT", "ZZSTAFF")
	}
	all.has(all.call("get_entry", fields{"id": "web:/zzvault/plan"}), "treasure ZZVAULT")
}
