// gRPC with its own dialer, to a Unix socket or in memory.
package main

import (
	"context"
	"google.golang.org/grpc"
	"net"
	"os"
)

func main() {
	grpc.NewClient(os.Getenv("PLUGIN_SOCKET"), grpc.WithContextDialer(func(_ context.Context, p string) (net.Conn, error) { return net.Dial("unix", p) }))
}
