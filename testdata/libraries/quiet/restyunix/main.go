// resty over a Unix socket.
package main

import (
	"github.com/go-resty/resty/v2"
	"net"
	"net/http"
)

func main() {
	resty.New().SetTransport(&http.Transport{Dial: func(_, _ string) (net.Conn, error) { return net.Dial("unix", "/run/d.sock") }}).SetBaseURL("http://daemon").R().Get("/x")
}
