package gatewaycmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

const (
	tokenVariable = "ZEROCANARY_TOKEN"
	stateVariable = "ZEROCANARY_STATE"
	stateVersion  = 1
)

// A state is how serve tells run and stop of its capture. It holds no process
// id: a capture is stopped through its control channel, so a stale file cannot
// harm whichever process has since been given that id.
type state struct {
	Version int    `json:"version"`
	Address string `json:"address"`
	Token   string `json:"token"`
}

func stateDir() string {
	if dir := os.Getenv(stateVariable); dir != "" {
		return dir
	}
	if cache, err := os.UserCacheDir(); err == nil {
		return filepath.Join(cache, "zerocanary", "captures")
	}
	return ".zerocanary"
}

const statePrefix = "capture-"

// stateFile has a private directory of its own, which hides the token from
// other users wherever the state is kept.
func stateFile(address string) string {
	return filepath.Join(stateDir(), statePrefix+url.QueryEscape(address), "state.json")
}

func (s state) save() error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	file := stateFile(s.Address)
	if err = os.MkdirAll(filepath.Dir(file), 0o700); err == nil {
		// This also fails if the directory is another user's.
		err = os.Chmod(filepath.Dir(file), 0o700)
	}
	if err == nil {
		err = files.Write(file, data)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the capture's token: %w; set %s to a directory that you can write to", err, stateVariable)
	}
	return nil
}

// forget removes the file, unless a newer capture has replaced it.
func (s state) forget() {
	file := stateFile(s.Address)
	if current, err := readState(file); err == nil && current == s && os.Remove(file) == nil {
		os.Remove(filepath.Dir(file))
	}
}

func readState(file string) (state, error) {
	var s state
	data, err := os.ReadFile(file)
	if err == nil && (json.Unmarshal(data, &s) != nil || s.Version != stateVersion) {
		err = fmt.Errorf("%s is damaged, or from another version; delete it and start the capture again", file)
	}
	return s, err
}

// A found is a capture that answers.
type found struct {
	*gateway.Capture
	state
}

var errNoCapture = errors.New("no capture is running")

// findCapture connects to the capture at address or, if that is empty, to the
// one that this user has started.
func findCapture(ctx context.Context, address string) (found, error) {
	if address != "" {
		return connect(ctx, address)
	}
	var (
		running   []found
		addresses []string
		failure   error
	)
	for _, address := range knownAddresses() {
		if f, err := connect(ctx, address); err == nil {
			running, addresses = append(running, f), append(addresses, address)
		} else if !errors.Is(err, errNoCapture) {
			failure = err
		}
	}
	if i := slices.Index(addresses, gateway.DefaultAddress); i >= 0 {
		return running[i], nil
	}
	switch len(running) {
	case 0:
		return found{}, cmp.Or(failure, errNoCapture)
	case 1:
		return running[0], nil
	}
	return found{}, usageError{fmt.Errorf("captures are running at %s; choose one with --capture", strings.Join(addresses, " and "))}
}

func knownAddresses() []string {
	var addresses []string
	entries, _ := os.ReadDir(stateDir()) // there is none before the first serve
	for _, entry := range entries {
		name, ours := strings.CutPrefix(entry.Name(), statePrefix)
		if address, err := url.QueryUnescape(name); ours && err == nil {
			addresses = append(addresses, address)
		}
	}
	if len(addresses) == 0 && os.Getenv(tokenVariable) != "" {
		return []string{gateway.DefaultAddress}
	}
	return addresses
}

func connect(ctx context.Context, address string) (found, error) {
	s, err := readState(stateFile(address))
	saved, token := err == nil, os.Getenv(tokenVariable)
	switch {
	case saved:
	case token != "":
		s = state{stateVersion, address, token}
	case errors.Is(err, fs.ErrNotExist):
		return found{}, fmt.Errorf("%w at %s that this user started (for another's, set %s on both sides)", errNoCapture, address, tokenVariable)
	default:
		return found{}, err
	}
	f, err := connectAs(ctx, s)
	dial, isNet := errors.AsType[*net.OpError](err)
	refused := isNet && dial.Op == "dial" && !dial.Timeout() && ctx.Err() == nil
	if refused || saved && errors.Is(err, gateway.ErrNotOurCapture) {
		if s.forget(); !refused && token != "" && token != s.Token {
			return connectAs(ctx, state{stateVersion, address, token})
		}
		return found{}, fmt.Errorf("%w at %s", errNoCapture, address)
	}
	return f, err
}

func connectAs(ctx context.Context, s state) (found, error) {
	capture, err := gateway.ConnectCapture(ctx, "http://"+s.Address, s.Token)
	return found{capture, s}, err
}
