package host_test

import (
	"context"
	"os"
	"slices"
	"testing"

	"github.com/anole/anole/host"
)

func TestWithoutAModelKeywordsWorkAndVectorsFollow(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak", "e/b.md": "elm"})
	r := k.ingest(k.fakeModel(), "d", "e")
	k.expect(r, counts{processed: 2})
	wantWarning(t, r.Warnings, "offline")
	wantWarning(t, k.searchesBy("fulltext").Warnings, "offline")

	k.write(".model", "v1")
	k.remove("e/b.md") // The stored text is enough.
	k.expect(k.ingest(nil, "d"), counts{unchanged: 1, embedded: 2})
	if warnings := k.searchesBy("hybrid").Warnings; len(warnings) > 0 {
		t.Errorf("warnings: %q", warnings)
	}

	k.remove(".model")
	offline := openKB(t, k.dir)
	wantWarning(t, offline.searchesBy("fulltext").Warnings, "offline")
	_, err := offline.Ingest(t.Context(), host.IngestRequest{ForceRebuild: true})
	wantCode(t, err, "MODEL_UNAVAILABLE")
	offline.rebuild()
	stats := offline.stats()
	if stats.EmbeddedChunks != 1 || stats.TotalChunks != 1 {
		t.Errorf("a rebuild without the model left %+v", stats)
	}
}

func TestServerSearchesByKeywordDuringADownload(t *testing.T) {
	k := newKB(t, map[string]string{".model": "downloading", "a.md": "oak"})
	k = openKB(t, k.dir, func(o *host.Options) { o.Serving = true })
	id := k.Start(func(ctx context.Context) (*host.IngestReply, error) {
		return k.Ingest(ctx, k.request(k.fakeModel(), "."))
	})
	waiting, seen := context.WithCancel(t.Context())
	job, err := k.Wait(host.WithProgress(waiting, func(p host.Progress) {
		if p.Bytes {
			seen()
		}
	}), id)
	must(t, err)
	if job.State != "running" {
		t.Fatalf("%+v", job)
	}
	wantWarning(t, k.searchesBy("fulltext").Warnings, id)
	isDownload := func(j host.Job) bool { return j.Kind == "download" && j.Total == 2 }
	if jobs := k.stats().Jobs; !slices.ContainsFunc(jobs, isDownload) {
		t.Errorf("jobs %+v", jobs)
	}

	k.write(".model", "v1")
	job, err = k.Wait(t.Context(), id)
	must(t, err)
	k.expect(job.Result, counts{processed: 1, embedded: 1})
	k.searchesBy("hybrid")
}

// Settings that do not fit the stored vectors are refused until the user asks for a rebuild.
func TestStoredModelAndModeBind(t *testing.T) {
	k := newKB(t, map[string]string{".model": "v1", "a.md": "oak"})
	k.ingest(keywordsOnly, ".")
	k.expect(k.ingest(settings{"embedder.model": "hash", "mode": "multimodal"}, "."), counts{unchanged: 1, embedded: 1})

	for code, changes := range map[string][]settings{
		"MODEL_MISMATCH":         {k.fakeModel(), {"embedder.plugin": "none"}, {"embedder.model": "all-MiniLM-L6-v2"}},
		"DIMENSION_MISMATCH":     {{"embedder.dimensions": 64}},
		"MODE_MISMATCH":          {{"mode": "text"}},
		"MODEL_VALIDATION_ERROR": {{"embedder.model": k.dir}},
		"INVALID_ARGUMENT": {
			{"embedder.plugin": "nope"}, {"chunker.sise": 5}, {"chunker.size": "big"}, {"mode": "audio"},
			{"colour": "red"}, {"fulltext.language": "klingon"}, {"reranker.plugin": "nope"},
		},
	} {
		for _, change := range changes {
			wantCode(t, k.tryIngest(change, "."), code)
		}
	}
	r := k.ingest(nil, ".")
	if r.Mode != "multimodal" || r.Model != "Xenova/clip-vit-base-patch32" || r.EmbeddingsGenerated != 0 {
		t.Errorf("refused requests changed the database: %+v", r)
	}

	change := k.fakeModel()
	change["mode"] = "text"
	k.expect(k.run(host.IngestRequest{Settings: change, ForceRebuild: true}), counts{processed: 1, embedded: 1})
	k.searchesBy("hybrid")

	// The same settings, and other weights behind them.
	k.write(".model", "v2")
	k.write("b.md", "elm")
	later := openKB(t, k.dir)
	_, err := later.Search(t.Context(), host.SearchRequest{Query: "oak"})
	wantCode(t, err, "MODEL_MISMATCH")
	_, err = later.Sync(t.Context())
	wantCode(t, err, "MODEL_MISMATCH")
	later.expect(later.rebuild(), counts{processed: 2, embedded: 2})
	later.searchesBy("hybrid")
}

func TestRefusedRequestLeavesNoDatabase(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "oak"})
	wantCode(t, k.tryIngest(settings{"embedder.model": k.dir}, "."), "MODEL_VALIDATION_ERROR")
	_, err := k.Search(t.Context(), host.SearchRequest{Query: "oak"})
	wantCode(t, err, "NOT_FOUND")
	_, err = k.Delete(t.Context(), "a.md")
	wantCode(t, err, "NOT_FOUND")
	_, err = k.Sync(t.Context())
	wantCode(t, err, "NOT_FOUND")
	if _, err := os.Stat(k.path(".anole")); err == nil {
		t.Error("a database was created")
	}
}

func TestStoppedRebuildLeavesTheOldDatabaseAndResumes(t *testing.T) {
	k := newKB(t, manyNotes(1200))
	k.write("away/a.md", "oak")
	k.ingest(hashed, "d", "away")
	k.remove("away")

	req := host.IngestRequest{Settings: settings{"embedder.dimensions": 32}, ForceRebuild: true}
	_, err := k.Ingest(k.stopAfterFirstBatch(), req)
	stats := k.stats()
	if err == nil || stats.TotalDocuments != 1201 || stats.ModelDimensions != 384 {
		t.Fatalf("after %v: %+v", err, stats)
	}
	k.searchesBy("hybrid")

	r := k.run(req)
	stats = k.stats()
	if r.DocumentsUnchanged == 0 || stats.EmbeddedChunks != 1201 || stats.ModelDimensions != 32 {
		t.Errorf("%+v, %+v", r, stats)
	}
	// The document whose file has gone has new vectors too.
	k.wantIDs(host.SearchRequest{Query: "oak", Mode: "vector", Source: "away"}, "away/a.md")
}
