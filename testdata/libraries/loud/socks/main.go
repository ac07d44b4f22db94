// A host is dialled through a SOCKS proxy on loopback; a proxy does not override the destination.
package main

import (
	"golang.org/x/net/proxy"
)

func main() {
	d, _ := proxy.SOCKS5("tcp", "127.0.0.1:9050", nil, proxy.Direct)
	d.Dial("tcp", "api.vendor.test:443") // somewhere outbounddial "api.vendor.test"
}
