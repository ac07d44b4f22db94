// Rpc uses generated clients, for the benchmark to analyse. It is never run.
package main

import (
	"context"
	"log"
	"os"

	"github.com/aws/aws-sdk-go-v2/config"

	"bench.test/rpc/internal/label"
	"bench.test/rpc/internal/queue"
	"bench.test/rpc/internal/secrets"
	"bench.test/rpc/internal/store"
)

func main() {
	ctx := context.Background()
	settings, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		log.Fatal(err)
	}
	secret, err := secrets.Read(ctx, os.Args[1])
	if err == nil {
		err = store.Put(ctx, settings, label.Of(os.Args[1]), secret)
	}
	if err == nil {
		err = queue.Announce(ctx, settings, os.Args[2])
	}
	if err != nil {
		log.Fatal(err)
	}
}
