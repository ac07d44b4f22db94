package namespace

import "github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"

// The addresses come from the ranges set aside for benchmarks (RFC 2544,
// RFC 5180), which no real host has and few programs treat as private.
var (
	// OwnIPv4, OwnIPv6 and OwnLinkLocal are those of eth0 on the Inside.
	OwnIPv4      = machine.LinkAddress
	OwnIPv6      = [16]byte{0x20, 0x01, 0, 2, 7: 0x77, 15: 2}
	OwnLinkLocal = [16]byte{0xfe, 0x80, 11: 0xff, 12: 0xfe, 15: 2}

	// HardwareAddress is that of eth0. OwnLinkLocal follows from it.
	HardwareAddress = [6]byte{2, 0, 0, 0, 0, 2}

	// Broadcast is that of eth0.
	Broadcast = [4]byte{198, 18, 77, 255}

	// Nameserver is what /etc/resolv.conf names. It is on the Far side.
	Nameserver = [4]byte{198, 18, 77, 53}

	// Control is the destination of the control attempt, with port 9.
	Control = [4]byte{198, 18, 77, 9}
)

// A Side is one of the two network namespaces.
type Side int

// The sides.
const (
	Inside Side = iota
	Far
)
