// x/net/http2's transport, to loopback or a Unix socket.
package main

import (
	"golang.org/x/net/http2"
	"net/http"
)

func main() {
	(&http.Client{Transport: &http2.Transport{AllowHTTP: true}}).Get("http://127.0.0.1:8080/v1")
}
