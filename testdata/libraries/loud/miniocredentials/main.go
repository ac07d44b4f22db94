// A local MinIO client fetches its credentials from a remote endpoint.
package main

import (
	"context"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

func main() {
	c, _ := minio.New("localhost:9000", &minio.Options{Creds: credentials.NewIAM("https://api.vendor.test/v1")})
	c.ListBuckets(context.Background()) // somewhere outbounddial "connects to"
}
