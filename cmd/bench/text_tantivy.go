package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/analysis"
)

// tantivy is a running peers/tantivy.
type tantivy struct {
	*piped
	lines *bufio.Scanner
}

// buildTantivy returns the peer's program. Cargo keeps its work in the cache.
func (b *bench) buildTantivy(ctx context.Context) (string, error) {
	source, err := fs.Sub(scripts, "peers/tantivy")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(b.cache, "tantivy")
	for _, name := range []string{"Cargo.toml", "Cargo.lock", "src"} {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return "", err
		}
	}
	if err := os.CopyFS(dir, source); err != nil {
		return "", err
	}
	cmd := peerCommand(ctx, "cargo", "build", "--release", "--quiet", "--target-dir", "target")
	cmd.Dir = dir
	logf("building tantivy's program")
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("cargo build: %w; the text suite needs Rust 1.88 or later", err)
	}
	return filepath.Join(dir, "target", "release", "tantivy-peer"), nil
}

// startTantivy has the peer index the documents' passages, and records what that took.
func (b *bench) startTantivy(ctx context.Context, dir string, documents [][]string) (*tantivy, error) {
	program, err := b.buildTantivy(ctx)
	if err != nil {
		return nil, err
	}
	chunks := filepath.Join(dir, "chunks.txt")
	indexDir := filepath.Join(dir, "tantivy")
	if err := os.WriteFile(chunks, []byte(strings.Join(slices.Concat(documents...), "\n")), 0o666); err != nil {
		return nil, err
	}
	if err := os.Mkdir(indexDir, 0o777); err != nil {
		return nil, err
	}

	peer, err := startPiped(peerCommand(ctx, program, chunks, indexDir, analysis.Lookup("english").StopWords()))
	if err != nil {
		return nil, err
	}
	t := &tantivy{piped: peer, lines: bufio.NewScanner(peer.out)}
	seconds, err := t.seconds()
	if err == nil {
		err = b.recordIndex("tantivy", indexDir, seconds)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// seconds reads a line in which the peer says how long its last task took.
func (t *tantivy) seconds() (float64, error) {
	if !t.lines.Scan() {
		return 0, fmt.Errorf("tantivy's program ended early: %w", io.ErrUnexpectedEOF)
	}
	return strconv.ParseFloat(t.lines.Text(), 64)
}

// answer is a [textSystem]. The peer times itself, so the pipe costs it nothing.
func (t *tantivy) answer(queries []string) (seconds float64, hits [][]int, err error) {
	if _, err := fmt.Fprintln(t.in, strings.Join(queries, "\t")); err != nil {
		return 0, nil, err
	}
	seconds, err = t.seconds()
	if err != nil {
		return 0, nil, err
	}
	hits = make([][]int, len(queries))
	for i := 0; i < len(hits) && t.lines.Scan(); i++ {
		for field := range strings.FieldsSeq(t.lines.Text()) {
			chunk, err := strconv.Atoi(field)
			if err != nil {
				return 0, nil, err
			}
			hits[i] = append(hits[i], chunk)
		}
	}
	return seconds, hits, t.lines.Err()
}
