package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// mcpServer is how one server is started, filled and asked.
type mcpServer struct {
	name string
	// command serves the database in db. Once that is filled, docs is the folder of its pages.
	command func(db, docs string, filled bool) *exec.Cmd
	ingest  func(s *session, docs string, pages []page) error
	search  func(s *session, query string) (string, error)
}

func (b *bench) anoleServer(ctx context.Context) (mcpServer, error) {
	binary, err := b.buildAnoleWithModel(ctx)
	return mcpServer{
		name: "anole",
		command: func(db, docs string, filled bool) *exec.Cmd {
			if filled {
				// Users run it this way, in which it checks the folder for changes at every start.
				return peerCommand(ctx, binary, "serve", "--db", db, docs)
			}
			return peerCommand(ctx, binary, "serve", "--db", db, "--root", docs)
		},
		ingest: func(s *session, docs string, _ []page) error {
			reply, err := s.call("ingest", map[string]any{"path": docs})
			for err == nil && strings.Contains(reply, `"state":"running"`) {
				time.Sleep(50 * time.Millisecond)
				reply, err = s.call("job_status", nil)
			}
			return err
		},
		search: func(s *session, query string) (string, error) {
			reply, err := s.call("search", map[string]any{"query": query, "top_k": serverHits})
			if err == nil && !strings.Contains(reply, `"search_mode":"hybrid"`) {
				err = fmt.Errorf("the search was not hybrid: %.500s", reply)
			}
			return reply, err
		},
	}, err
}

func (b *bench) localRAGServer(ctx context.Context) (mcpServer, error) {
	node, err := b.node(ctx)
	if err != nil {
		return mcpServer{}, err
	}
	dir, err := b.once("mcp-local-rag-0.19.1", func(dir string) error {
		cmd := peerCommand(ctx, "npm", "install", "--silent", "--ignore-scripts", "--prefix", dir,
			"mcp-local-rag@0.19.1")
		cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"))
		return cmd.Run()
	})
	return mcpServer{
		name: "mcp-local-rag",
		command: func(db, docs string, _ bool) *exec.Cmd {
			cmd := peerCommand(ctx, node, filepath.Join(dir, "node_modules/mcp-local-rag/dist/index.js"))
			cmd.Env = append(cmd.Env, "BASE_DIR="+docs, "DB_PATH="+db, "CACHE_DIR="+filepath.Join(dir, "models"))
			return cmd
		},
		ingest: func(s *session, _ string, pages []page) error {
			for _, page := range pages {
				if _, err := s.call("ingest_file", map[string]any{"filePath": page.path}); err != nil {
					return err
				}
			}
			return nil
		},
		search: func(s *session, query string) (string, error) {
			return s.call("query_documents", map[string]any{"query": query, "limit": serverHits})
		},
	}, err
}

// node returns Node 22 or later: the one on PATH, or else conda-forge's.
func (b *bench) node(ctx context.Context) (string, error) {
	check := exec.CommandContext(ctx, "node", "-e", "process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)")
	if check.Run() == nil {
		return exec.LookPath("node")
	}
	dir, err := b.once("node-22", func(dir string) error {
		if _, err := exec.LookPath("micromamba"); err != nil {
			return errors.New("mcp-local-rag needs Node 22: put it, or micromamba, on PATH")
		}
		prefix := filepath.Join(dir, "env")
		cmd := peerCommand(ctx, "micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", "nodejs=22")
		return cmd.Run()
	})
	return filepath.Join(dir, "env", "bin", "node"), err
}

func (b *bench) chromaServer(ctx context.Context) (mcpServer, error) {
	python, err := b.python(ctx, "chroma-mcp==0.2.6", "pydantic<2.12")
	if err != nil {
		return mcpServer{}, err
	}
	// Chroma fetches MiniLM from its own bucket unless the files are in its cache under HOME.
	home, err := b.once("chroma-home", func(dir string) error {
		return fetchMiniLM(ctx, filepath.Join(dir, ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"),
			"onnx/model.onnx", "config.json", "special_tokens_map.json",
			"tokenizer_config.json", "tokenizer.json", "vocab.txt")
	})
	const collection = "pages"
	return mcpServer{
		name: "chroma-mcp",
		command: func(db, _ string, _ bool) *exec.Cmd {
			program := filepath.Join(filepath.Dir(python), "chroma-mcp")
			cmd := peerCommand(ctx, program, "--client-type", "persistent", "--data-dir", db)
			cmd.Env = append(cmd.Env, "HOME="+home)
			return cmd
		},
		ingest: func(s *session, _ string, pages []page) error {
			for _, page := range pages {
				passages := passagesOf(page.text)
				ids := make([]string, len(passages))
				for i := range ids {
					ids[i] = fmt.Sprint(page.path, "#", i)
				}
				args := map[string]any{"collection_name": collection, "documents": passages, "ids": ids}
				if _, err := s.call("chroma_add_documents", args); err != nil {
					return err
				}
			}
			return nil
		},
		search: func(s *session, query string) (string, error) {
			return s.call("chroma_query_documents", map[string]any{
				"collection_name": collection, "query_texts": []string{query}, "n_results": serverHits,
			})
		},
	}, err
}

// passagesOf packs paragraphs into 1,000 bytes, for a server that does not chunk.
func passagesOf(text string) (passages []string) {
	for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
		last := len(passages) - 1
		if last >= 0 && len(passages[last])+len(paragraph) <= 1000 {
			passages[last] += paragraph
		} else if strings.TrimSpace(paragraph) != "" {
			passages = append(passages, paragraph)
		}
	}
	return passages
}
