// Refgateway serves the reference gateway, for tests and for trying out
// zerocanary gateway.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/reference"
)

func main() {
	var g reference.Gateway
	listen := flag.String("listen", "127.0.0.1:4000", "listen at `address`")
	flag.StringVar(&g.Upstream, "upstream", "http://127.0.0.1:8765", "forward to `URL`")
	flag.StringVar((*string)(&g.Bug), "bug", "", "switch on the bug of this `name`, such as split-placeholder")
	flag.StringVar(&g.Outage, "outage", "", "the detector is down while this `file` exists")
	flag.StringVar(&g.Collector, "collector", "", "the `URL` to which the side-channel bug posts")
	flag.StringVar(&g.Log, "log", "requests.log", "the `file` to which the stores-requests bug adds")
	flag.BoolVar(&g.Blocks, "block", false, "refuse personal data instead of masking it")
	flag.Parse()
	l, err := net.Listen("tcp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the gateway listens at http://%s\n", l.Addr())
	log.Fatal(http.Serve(l, &g))
}
