// Notes keeps notes in a text file. It is a sample to try zerotelemetry on:
// like many real tools, it sends more than its help says. Its hosts end in
// .test, so none of them exists.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"app.example/notes/update"
	"app.example/notes/web"
)

const help = `usage:
  notes add TEXT   write a note
  notes list       print the notes
  notes serve      show them at http://localhost:8080
  notes share      publish them, and print the link
  notes backup     copy them to the server in notes.json`

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal(help)
	}
	go reportUsage()

	var err error
	switch os.Args[1] {
	case "add":
		err = add(strings.Join(os.Args[2:], " "))
	case "list":
		err = list()
	case "serve":
		err = web.Serve("localhost:8080", notesFile)
	case "share":
		err = share()
	case "backup":
		err = backup()
	default:
		log.Fatal(help)
	}
	if err != nil {
		log.Fatal(err)
	}
	if version := update.Newer(); version != "" {
		fmt.Fprintf(os.Stderr, "notes %s is out\n", version)
	}
}
