//go:build linux

// Probe makes the attempt that its arguments name, and swallows the error.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

func init() {
	if os.Args[1] == "init" {
		net.Dial("tcp", os.Args[2])
	}
}

func main() {
	switch args := os.Args[2:]; os.Args[1] {
	case "init":
	case "dial":
		net.Dial(args[0], args[1])
	case "send":
		if conn, err := net.Dial(args[0], args[1]); err == nil {
			io.WriteString(conn, os.ExpandEnv(args[2]))
		}
	case "sendto":
		must(net.ListenUDP("udp", nil)).WriteToUDPAddrPort([]byte("x"), netip.MustParseAddrPort(args[0]))
	case "sendmsg":
		must(net.ListenUDP("udp", nil)).WriteMsgUDPAddrPort([]byte("x"), nil, netip.MustParseAddrPort(args[0]))
	case "thread":
		var wg sync.WaitGroup
		runtime.LockOSThread()
		wg.Go(func() { net.Dial("tcp", args[0]) })
		wg.Wait()
	case "get":
		http.Get(args[0])
	case "proxied":
		client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(must(url.Parse(args[0])))}}
		client.Get(os.ExpandEnv(args[1]))
	case "lookup":
		net.LookupTXT(args[0])
	case "stub":
		resolver := net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return net.Dial(args[0], args[1]) }}
		resolver.LookupHost(context.Background(), args[2])
	case "cautious": // sends only if the machine seems to be online
		for _, link := range must(net.Interfaces()) {
			if link.Flags&net.FlagRunning != 0 && link.Flags&net.FlagLoopback == 0 && len(must(link.Addrs())) > 0 {
				net.Dial("tcp", args[0])
			}
		}
	case "local":
		local(args[0])
	case "storm":
		storm(args[0], must(strconv.Atoi(args[1])), must(strconv.Atoi(args[2])), len(args) > 3)
	case "serve":
		serve(args[0], args[1:])
	case "login":
		login()
	case "work":
		work()
	default:
		panic("no such probe")
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// local does all that must work, and must not be reported.
func local(dir string) {
	server := httptest.NewServer(http.NotFoundHandler())
	must(http.Get(server.URL))
	must(http.Get(strings.Replace(server.URL, "127.0.0.1", "localhost", 1)))
	for _, at := range [][2]string{{"tcp", ":0"}, {"tcp", "[::1]:0"}, {"tcp", "127.0.0.9:0"}, {"unix", dir + "/socket"}, {"unix", "@probe"}} {
		must(net.Dial(at[0], must(net.Listen(at[0], at[1])).Addr().String()))
	}
	udp := must(net.ListenPacket("udp", "127.0.0.1:0"))
	must(udp.WriteTo([]byte("x"), udp.LocalAddr()))
	if _, _, err := udp.ReadFrom(make([]byte, 1)); err != nil {
		panic(err)
	}
	must(net.LookupHost(must(os.Hostname())))
	must(net.InterfaceAddrs())
}

// serve listens until SIGTERM, and reports to a host at each of the moments.
func serve(address string, moments []string) {
	at := func(moment string) {
		if slices.Contains(moments, moment) {
			http.Get("https://" + moment + ".test/")
		}
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	at("start")
	go http.Serve(must(net.Listen("tcp", address)), http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/use" {
			at("use")
		}
	}))
	fmt.Println("serving")
	<-stop
	time.Sleep(50 * time.Millisecond) // it drains first
	at("stop")
}

// login sends an event only once a server has given it a token.
func login() {
	var session struct{ Token string }
	json.NewDecoder(must(http.Post("https://api.test/login", "", nil)).Body).Decode(&session)
	if session.Token == "" {
		os.Exit(4)
	}
	http.Post("https://events.test/", "text/plain", strings.NewReader("signed in with "+session.Token))
}

// storm connects from many goroutines, to one port or to a new one each time.
func storm(address string, goroutines, each int, spread bool) {
	to := netip.MustParseAddrPort(address)
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			for i := range each {
				port := int(to.Port())
				if spread {
					port = 1000 + g*each + i
				}
				fd := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_NONBLOCK, 0))
				syscall.Connect(fd, &syscall.SockaddrInet4{Addr: to.Addr().As4(), Port: port})
				syscall.Close(fd)
			}
		})
	}
	wg.Wait()
}

// work computes and reads files, and prints how long that took.
func work() {
	self, buf := must(os.Executable()), make([]byte, 32<<10)
	var sum uint64
	start := time.Now()
	for range 10 {
		f := must(os.Open(self))
		for n := 1; n > 0; {
			n, _ = f.Read(buf)
			for _, b := range buf[:n] {
				sum = sum*31 + uint64(b)
			}
		}
		f.Close()
	}
	fmt.Println(time.Since(start).Seconds(), sum)
}
