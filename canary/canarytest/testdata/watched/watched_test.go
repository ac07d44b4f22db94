package watched

import (
	"net"
	"os"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/canarytest"
)

func TestLeaks(t *testing.T) {
	t.Run("a (sub)test", func(t *testing.T) {
		net.Dial("udp", "192.0.2.1:1")
		canarytest.Watch(t, func() {})
		canarytest.Watch(t, func() { net.Dial("tcp", "watched.vendor.test:1") })
		canarytest.Watch(t, func() {})
	})
}

func TestKeepsItsNetwork(t *testing.T) {
	dial := func() {
		if _, err := net.Dial("tcp", os.Getenv("DATABASE")); err != nil {
			t.Fatal(err)
		}
	}
	address, _ := net.ResolveTCPAddr("tcp", os.Getenv("DATABASE"))
	canarytest.WatchWith(t, canarytest.Options{Forward: []int{address.Port}}, dial)
	dial()
}

func TestFails(t *testing.T) { canarytest.Watch(t, func() { t.Error("its own complaint") }) }

func TestSkips(t *testing.T) { canarytest.Watch(t, func() { t.Skip() }) }

func TestBackground(t *testing.T) {
	go net.Dial("tcp", "before.vendor.test:1")
	canarytest.Watch(t, func() { go net.Dial("tcp", "inside.vendor.test:1") })
}
