// Package upstream is the capture: a fake model provider that records all that
// reaches it and answers as it is cued, and the client of its control channel.
package upstream

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The control channel shares the provider's port. Its version is in its path.
const (
	controlRoot    = "/_zerocanary/"
	cuesPath       = controlRoot + "v1/cues"
	recordsPath    = controlRoot + "v1/records"
	unfinishedPath = controlRoot + "v1/unfinished"
	resumePath     = controlRoot + "v1/resume"
	stopPath       = controlRoot + "v1/stop"
)

// readTimeout ends a request that stalls, so that what came of it is recorded.
const readTimeout = 30 * time.Second

// A Server is a running capture.
type Server struct {
	token    string
	listener net.Listener
	http     *http.Server
	stop     sync.Once
	log      recordLog
	done     chan struct{}

	mu    sync.Mutex
	scene *scene
}

type connKey struct{}

// Serve answers on l until it is closed or told to stop.
func Serve(l net.Listener, token string) *Server {
	s := &Server{token: token, listener: l, done: make(chan struct{}), scene: newScene(nil)}
	s.http = &http.Server{
		Handler:                      http.HandlerFunc(s.handle),
		ReadTimeout:                  readTimeout,
		IdleTimeout:                  -1, // closing an idle connection races with its next request
		MaxHeaderBytes:               maxHeader,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     log.New(io.Discard, "", 0),
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, c)
		},
	}
	go s.http.Serve(tappedListener{l, &s.log})
	return s
}

// Done is closed once the server has stopped.
func (s *Server) Done() <-chan struct{} { return s.done }

// Close stops the server.
func (s *Server) Close() {
	s.stop.Do(func() {
		s.listener.Close()
		s.http.Close()
		close(s.done)
	})
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	record := readRecord(r)
	r.Context().Value(connKey{}).(*tappedConn).handled()
	switch {
	case !strings.HasPrefix(r.URL.Path, controlRoot):
		s.answer(w, r, record)
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1:
		s.log.add(record)
		fail(w, http.StatusUnauthorized, "the control channel needs the capture's token")
	default:
		s.control(w, r, record.Body)
	}
}

func (s *Server) control(w http.ResponseWriter, r *http.Request, body []byte) {
	switch r.Method + " " + r.URL.Path {
	case "PUT " + cuesPath:
		var cues []Cue
		if err := json.Unmarshal(body, &cues); err != nil {
			fail(w, http.StatusBadRequest, err.Error())
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.scene = newScene(cues)
	case "GET " + recordsPath:
		since, err := strconv.Atoi(r.URL.Query().Get("since"))
		if err != nil {
			fail(w, http.StatusBadRequest, err.Error())
			return
		}
		json.NewEncoder(w).Encode(s.log.since(since))
	case "GET " + unfinishedPath:
		json.NewEncoder(w).Encode(s.log.unfinished())
	case "POST " + resumePath:
		s.mu.Lock()
		defer s.mu.Unlock()
		json.NewEncoder(w).Encode(s.scene.pause.end())
	case "POST " + stopPath:
		// The port is free by the time that the client has its answer.
		s.listener.Close()
		w.Header().Set("Content-Length", "0")
		http.NewResponseController(w).Flush()
		go s.Close()
	default:
		fail(w, http.StatusNotFound, "unknown control request")
	}
}
