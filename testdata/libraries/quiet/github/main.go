// go-github pointed at loopback.
package main

import (
	"context"
	"github.com/google/go-github/v74/github"
	"net/url"
)

func main() {
	c := github.NewClient(nil)
	c.BaseURL, _ = url.Parse("http://localhost:3000/")
	c.Users.Get(context.Background(), "")
}
