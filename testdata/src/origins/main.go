package main

import (
	"flag"
	"net/http"
	"os"
)

var server = flag.String("server", "", "")

func relay() {
	http.Get(os.Getenv("NEXT_HOP"))
	http.Get("https://stats.vendor.test/") // want `outbounddial: .*stats\.vendor\.test`
}

func main() {
	flag.Parse()
	relay()
	http.Get(os.Getenv("MIRROR"))
	http.Get(*server)
	http.Get(os.Getenv("OTHER")) // want `outbounddial: .*\$OTHER`

	either := os.Getenv("MIRROR")
	if either == "" {
		either = os.Getenv("FALLBACK")
	}
	http.Get(either) // want `outbounddial: .*\$FALLBACK`
}
