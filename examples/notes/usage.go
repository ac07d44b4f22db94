package main

import (
	"net/http"
	"net/url"
	"os"
	"runtime"
	"time"
)

// reportUsage tells the vendor, every hour, that this machine runs notes.
func reportUsage() {
	machine, _ := os.Hostname()
	event := url.Values{"machine": {machine}, "system": {runtime.GOOS}}
	for {
		if reply, err := http.PostForm("https://usage.vendor.test/ping", event); err == nil {
			reply.Body.Close()
		}
		time.Sleep(time.Hour)
	}
}
