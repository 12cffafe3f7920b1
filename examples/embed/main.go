// Embed shows anole as a library: it indexes a folder and searches it.
//
//	go run ./examples/embed examples/docs "how do I rotate the keys?"
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/anole/anole/host"
	"github.com/anole/anole/plugins/stock"
)

func main() {
	stock.Main() // The engine starts this same program as its workers, which never return from this call.
	if len(os.Args) != 3 {
		log.Fatal("usage: embed FOLDER QUERY")
	}
	if err := search(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func search(ctx context.Context, folder, query string) error {
	engine, err := host.Open(host.Options{Near: folder, Modules: stock.Modules()})
	if err != nil {
		return err
	}
	defer engine.Close()

	ingested, err := engine.Ingest(ctx, host.IngestRequest{Paths: []string{folder}})
	if err != nil {
		return err
	}
	for _, problem := range ingested.Errors {
		log.Printf("%s: %s", problem.Source, problem.Reason)
	}

	found, err := engine.Search(ctx, host.SearchRequest{Query: query, TopK: 3})
	if err != nil {
		return err
	}
	for _, hit := range found.Results {
		fmt.Printf("%.2f %s\n", hit.Score, hit.Citation)
	}
	return nil
}
