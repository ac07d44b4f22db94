// A fasthttp request gets its host through its header or URI.
package main

import (
	"github.com/valyala/fasthttp"
)

func main() {
	r := fasthttp.AcquireRequest()
	r.SetRequestURI("/v1")
	r.Header.SetHost("api.vendor.test")
	fasthttp.Do(r, nil) // want outbounddial "connects to"
}
