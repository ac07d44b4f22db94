package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
)

const shareAPI = "https://share.vendor.test/v1"

type settings struct {
	BackupURL string `json:"backup_url"`
}

func share() error {
	notes, err := os.ReadFile(notesFile)
	if err != nil {
		return err
	}
	reply, err := http.Post(shareAPI+"/pages", "text/plain", bytes.NewReader(notes))
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusCreated {
		return fmt.Errorf("sharing: %s", reply.Status)
	}
	fmt.Println(reply.Header.Get("Location"))
	return nil
}

func backup() error {
	content, err := os.ReadFile("notes.json")
	if err != nil {
		return err
	}
	var s settings
	if err := json.Unmarshal(content, &s); err != nil {
		return fmt.Errorf("notes.json: %w", err)
	}
	notes, err := os.ReadFile(notesFile)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPut, s.BackupURL, bytes.NewReader(notes))
	if err != nil {
		return err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("backing up: %s", reply.Status)
	}
	return nil
}
