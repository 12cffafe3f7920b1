package main

import (
	"context"
	"log"
)

func (*bench) raceCoder(context.Context, [][]float32, [][]float32) error {
	log.Println("coder/hnsw is left out, as it does not compile for Windows")
	return nil
}
