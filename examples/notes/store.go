package main

import (
	"errors"
	"fmt"
	"os"
)

const notesFile = "notes.txt"

func add(note string) error {
	file, err := os.OpenFile(notesFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, note)
	return errors.Join(err, file.Close())
}

func list() error {
	notes, err := os.ReadFile(notesFile)
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(notes)
	return err
}
