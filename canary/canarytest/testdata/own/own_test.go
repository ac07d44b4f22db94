package own

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/canarytest"
	"github.com/zerotelemetry/zerotelemetry/canary/canarytest/testdata/own/client"
)

func TestMain(m *testing.M) { startDatabase(); canarytest.Main(m) }

func TestLocal(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if _, err := http.Get(server.URL); err != nil {
		t.Fatal(err)
	}
}

func TestGet(t *testing.T) {
	t.Parallel()
	http.Get("https://get.vendor.test/")

	t.Log("the error is swallowed")
}

func TestThroughLibrary(t *testing.T) {
	t.Parallel()
	t.Run("subtest", func(t *testing.T) { client.Ping("https://ping.vendor.test/") })
}

func TestDial(t *testing.T) {
	net.Dial("udp", "192.0.2.1:8125")
}

func TestBroken(t *testing.T) { t.Error("broken") }

var late = make(chan bool)

func TestLateStarts(t *testing.T) {
	go func() {
		<-late
		net.Dial("tcp", "late.vendor.test:1")
		late <- true
	}()
}

func TestLateEnds(t *testing.T) {
	time.Sleep(200 * time.Millisecond) // for the result of TestLateStarts to be read
	late <- true
	<-late
}

func TestDatabase(t *testing.T) {
	if _, err := net.Dial("tcp", os.Getenv("DATABASE")); err != nil {
		t.Fatal(err)
	}
}

func TestOwnServer(t *testing.T) {
	if _, err := http.Get("http://" + os.Getenv("DATABASE")); err != nil {
		t.Fatal(err)
	}
}

// startDatabase listens only the first time that TestMain runs.
func startDatabase() {
	if os.Getenv("DATABASE") == "own" {
		l, _ := net.Listen("tcp", "127.0.0.1:0")
		_, port, _ := net.SplitHostPort(l.Addr().String())
		os.Setenv("DATABASE", l.Addr().String())
		os.Setenv("CANARYTEST_FORWARD", port)
		go http.Serve(l, nil)
	}
}

func TestBackground(t *testing.T) { go http.Get("https://background.vendor.test/") }

// These two compile to the same instructions, with the same inlined calls.
func TestTwinOne(t *testing.T) {
	http.Get("https://one.vendor.test/")
	http.Head("http://localhost:1/")
}

func TestTwinTwo(t *testing.T) {
	http.Get("https://two.vendor.test/")
	http.Head("http://localhost:1/")
}
