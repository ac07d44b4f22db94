// Package web shows the notes in a browser.
package web

import (
	_ "embed"
	"html/template"
	"net/http"
	"os"
)

//go:embed index.html
var index string

// Serve answers at address with a page that holds the file of notes.
func Serve(address, file string) error {
	page := template.Must(template.New("index").Parse(index))
	http.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		notes, err := os.ReadFile(file)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		page.Execute(w, string(notes))
	})
	return http.ListenAndServe(address, nil)
}
