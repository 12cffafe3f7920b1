package host_test

import (
	"context"
	"os"
	"slices"
	"testing"

	"github.com/anole/anole/host"
)

func (k *kb) mode(want string) *host.SearchReply {
	k.Helper()
	reply := k.search(host.SearchRequest{Query: "oak"})
	if reply.SearchMode != want || len(reply.Results) == 0 {
		k.Errorf("search ran as %s with %d results, want %s: %q", reply.SearchMode, len(reply.Results), want, reply.Warnings)
	}
	return reply
}

func TestWithoutAModelKeywordsWorkAndVectorsFollow(t *testing.T) {
	k := newKB(t, map[string]string{"d/a.md": "oak", "e/b.md": "elm"})
	r := k.ingest(k.steered(), "d", "e")
	k.expect(r, counts{2, 0, 0, 0, 0})
	wantWarning(t, r.Warnings, "offline")
	wantWarning(t, k.mode("fulltext").Warnings, "offline")

	k.write(".model", "v1")
	must(t, os.Remove(k.path("e/b.md"))) // the stored text is enough
	k.expect(k.ingest(nil, "d"), counts{0, 1, 0, 2, 0})
	if warnings := k.mode("hybrid").Warnings; len(warnings) > 0 {
		t.Errorf("warnings: %q", warnings)
	}

	must(t, os.Remove(k.path(".model")))
	offline := openKB(t, k.dir)
	wantWarning(t, offline.mode("fulltext").Warnings, "offline")
	_, err := offline.Ingest(t.Context(), host.IngestRequest{ForceRebuild: true})
	wantCode(t, err, "MODEL_UNAVAILABLE")
	offline.do(offline.Rebuild(t.Context()))
	if stats, _ := offline.Stats(t.Context()); stats.EmbeddedChunks != 1 || stats.TotalChunks != 1 {
		t.Errorf("a rebuild without the model left %+v", stats)
	}
}

func TestServerSearchesByKeywordDuringADownload(t *testing.T) {
	k := newKB(t, map[string]string{".model": "downloading", "a.md": "oak"})
	k = openKB(t, k.dir, func(o *host.Options) { o.Serving = true })
	id := k.Start(func(ctx context.Context) (*host.IngestReply, error) {
		return k.Ingest(ctx, host.IngestRequest{Paths: []string{k.dir}, Settings: k.steered()})
	})
	waiting, seen := context.WithCancel(t.Context())
	job, err := k.Wait(host.WithProgress(waiting, func(p host.Progress) {
		if p.Bytes {
			seen()
		}
	}), id)
	if must(t, err); job.State != "running" {
		t.Fatalf("%+v", job)
	}
	wantWarning(t, k.mode("fulltext").Warnings, id)
	if stats, _ := k.Stats(t.Context()); !slices.ContainsFunc(stats.Jobs, func(j host.Job) bool { return j.Kind == "download" && j.Total == 2 }) {
		t.Errorf("jobs %+v", stats.Jobs)
	}

	k.write(".model", "v1")
	job, err = k.Wait(t.Context(), id)
	must(t, err)
	k.expect(job.Result, counts{1, 0, 0, 1, 0})
	k.mode("hybrid")
}

func TestStoredModelAndModeBind(t *testing.T) {
	k := newKB(t, map[string]string{".model": "v1", "a.md": "oak"})
	k.ingest(settings{"embedder.plugin": "none"}, ".")
	k.expect(k.ingest(settings{"embedder.model": "hash", "mode": "multimodal"}, "."), counts{0, 1, 0, 1, 0})

	for code, changes := range map[string][]settings{
		"MODEL_MISMATCH":         {k.steered(), {"embedder.plugin": "none"}, {"embedder.model": "all-MiniLM-L6-v2"}},
		"DIMENSION_MISMATCH":     {{"embedder.dimensions": 64}},
		"MODE_MISMATCH":          {{"mode": "text"}},
		"MODEL_VALIDATION_ERROR": {{"embedder.model": k.dir}},
		"INVALID_ARGUMENT": {
			{"embedder.plugin": "nope"}, {"chunker.sise": 5}, {"chunker.size": "big"}, {"mode": "audio"},
			{"colour": "red"}, {"fulltext.language": "klingon"}, {"reranker.plugin": "nope"},
		},
	} {
		for _, change := range changes {
			_, err := k.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.dir}, Settings: change})
			wantCode(t, err, code)
		}
	}
	if r := k.ingest(nil, "."); r.Mode != "multimodal" || r.Model != "Xenova/clip-vit-base-patch32" || r.EmbeddingsGenerated != 0 {
		t.Errorf("refused requests changed the database: %+v", r)
	}

	change := k.steered()
	change["mode"] = "text"
	k.expect(k.do(k.Ingest(t.Context(), host.IngestRequest{Settings: change, ForceRebuild: true})), counts{1, 0, 0, 1, 0})
	k.mode("hybrid")

	// The same settings, and other weights behind them.
	k.write(".model", "v2")
	k.write("b.md", "elm")
	later := openKB(t, k.dir)
	_, err := later.Search(t.Context(), host.SearchRequest{Query: "oak"})
	wantCode(t, err, "MODEL_MISMATCH")
	_, err = later.Sync(t.Context())
	wantCode(t, err, "MODEL_MISMATCH")
	later.expect(later.do(later.Rebuild(t.Context())), counts{2, 0, 0, 2, 0})
	later.mode("hybrid")
}

func TestRefusedRequestLeavesNoDatabase(t *testing.T) {
	k := newKB(t, map[string]string{"a.md": "oak"})
	_, err := k.Ingest(t.Context(), host.IngestRequest{Paths: []string{k.dir}, Settings: settings{"embedder.model": k.dir}})
	wantCode(t, err, "MODEL_VALIDATION_ERROR")
	_, err = k.Search(t.Context(), host.SearchRequest{Query: "oak"})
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
	must(t, os.RemoveAll(k.path("away")))

	req := host.IngestRequest{Settings: settings{"embedder.dimensions": 32}, ForceRebuild: true}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := k.Ingest(host.WithProgress(ctx, func(p host.Progress) {
		if p.Done > 0 {
			stop()
		}
	}), req)
	if stats, _ := k.Stats(t.Context()); err == nil || stats.TotalDocuments != 1201 || stats.ModelDimensions != 384 {
		t.Fatalf("after %v: %+v", err, stats)
	}
	k.mode("hybrid")

	r := k.do(k.Ingest(t.Context(), req))
	if stats, _ := k.Stats(t.Context()); r.DocumentsUnchanged == 0 || stats.EmbeddedChunks != 1201 || stats.ModelDimensions != 32 {
		t.Errorf("%+v, %+v", r, stats)
	}
	if got := ids(k.search(host.SearchRequest{Query: "oak", Mode: "vector", Source: "away"})); !slices.Equal(got, []string{"away/a.md"}) {
		t.Errorf("the document without a file: %v", got)
	}
}
