// retryablehttp's StandardClient, to loopback.
package main

import (
	retryablehttp "github.com/hashicorp/go-retryablehttp"
)

func main() { retryablehttp.NewClient().StandardClient().Get("http://127.0.0.1:8080/v1") }
