// Package update looks for a newer release while the program does its work.
package update

import (
	"encoding/json"
	"net/http"
	"os"
	"time"
)

const current = "1.4.0"

var newer = make(chan string, 1)

func init() {
	if os.Getenv("NOTES_NO_UPDATE_CHECK") != "" {
		close(newer)
		return
	}
	go check()
}

func check() {
	defer close(newer)
	client := http.Client{Timeout: 2 * time.Second}
	reply, err := client.Get("https://update.vendor.test/notes/latest")
	if err != nil {
		return
	}
	defer reply.Body.Close()
	var release struct{ Version string }
	if json.NewDecoder(reply.Body).Decode(&release) == nil && release.Version != current {
		newer <- release.Version
	}
}

// Newer waits for the check, and returns the latest version if it is not this one.
func Newer() string { return <-newer }
