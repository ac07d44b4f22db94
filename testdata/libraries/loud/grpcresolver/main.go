// A gRPC client gets its addresses from a manual resolver.
package main

import (
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
)

func main() {
	r := manual.NewBuilderWithScheme("lb")
	r.InitialState(resolver.State{Addresses: []resolver.Address{{Addr: "api.vendor.test:443"}}})
	c, _ := grpc.NewClient("lb:///", grpc.WithResolvers(r), grpc.WithTransportCredentials(insecure.NewCredentials()))
	c.Connect() // somewhere outbounddial "connects to"
}
