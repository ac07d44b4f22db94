// SetBaseURL ends a chain of setters whose result is dropped, and replaces a local base.
package main

import (
	"github.com/go-resty/resty/v2"
	"os"
)

var client = resty.New().SetBaseURL("http://localhost:8080")

func useCloud() { client.SetAuthToken(os.Getenv("TOKEN")).SetBaseURL("https://api.vendor.test/v1") }

func main() {
	useCloud()
	client.R().Post("/events") // want outbounddial "api.vendor.test"
}
