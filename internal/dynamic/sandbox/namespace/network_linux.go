package namespace

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/rtnl"
)

const eth0 = machine.LinkIndex

// setUpNetwork gives the Inside what a connected machine has, since programs
// that find no interface or no route give up before they try anything.
func setUpNetwork(farThread thread) (notes []string, err error) {
	inside, err := rtnl.Open()
	if err != nil {
		return nil, err
	}
	defer inside.Close()
	var far *rtnl.Conn
	err = farThread.do(func() (err error) {
		if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
			return fmt.Errorf("create the second network namespace: %w", err)
		}
		far, err = rtnl.Open()
		return err
	})
	if err != nil {
		return nil, err
	}
	defer far.Close()

	if err := far.AddVeth("eth0", eth0, HardwareAddress[:], os.Getpid()); err != nil {
		return nil, fmt.Errorf("create a veth pair: %w", err)
	}
	route := func(own []byte, bits int) error {
		everything := make([]byte, len(own))
		return errors.Join(
			inside.AddAddress(eth0, own, bits), inside.AddRoute(eth0, everything, 0),
			far.AddRoute(eth0, own, 8*len(own)), far.AddLocalRoute(everything, 0))
	}
	err = errors.Join(inside.Up(rtnl.Loopback), far.Up(rtnl.Loopback), far.Up(eth0), inside.Up(eth0),
		awaitCarrier(inside), awaitCarrier(far), route(OwnIPv4[:], 24))
	if err != nil {
		return nil, fmt.Errorf("configure the network: %w", err)
	}
	if route(OwnIPv6[:], 64) != nil {
		notes = append(notes, "IPv6 is off on this machine, so a program may have skipped its IPv6 attempts")
	}
	// Most systems let users ping. Without this, ping falls back to a raw
	// socket, which is recorded too.
	_ = os.WriteFile("/proc/sys/net/ipv4/ping_group_range", fmt.Appendf(nil, "%d %[1]d", os.Getegid()), 0)
	return notes, nil
}

// awaitCarrier waits out the moment in which a new link drops its packets.
func awaitCarrier(c *rtnl.Conn) error {
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if running, err := c.Running(eth0); running || err != nil {
			return err
		}
	}
	return errors.New("eth0 did not come up")
}
