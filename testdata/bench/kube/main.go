// Kube is a client of Kubernetes for the benchmark to analyse. It is never run.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"bench.test/kube/internal/cluster"
	"bench.test/kube/internal/table"
)

func main() {
	c, err := cluster.Open(os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	names, err := c.Workloads(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(table.Of(names))
	c.Watch(context.Background(), func(pod string) { fmt.Println(pod) })
}
