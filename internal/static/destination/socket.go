package destination

import (
	"slices"
	"strings"
)

// SocketCall stands for the number of the system call socket.
const SocketCall = "SYS_SOCKET"

// The numbers on which all systems agree, and Linux's for the rest.
var familyNames = map[Text]Text{"1": "AF_UNIX", "2": "AF_INET", "10": "AF_INET6", "16": "AF_NETLINK", "17": "AF_PACKET"}

// Families that only talk to this machine's kernel or processes.
var localFamilies = []Text{"AF_UNIX", "AF_LOCAL", "AF_FILE", "AF_NETLINK", "AF_ROUTE", "AF_SYSTEM", "AF_ALG", "AF_KEY"}

// JudgeFamily judges a socket's address family. Host holds its name.
func JudgeFamily(t Text) Verdict {
	if _, hole, _, found := t.cut(); found {
		return judgeHole(hole)
	}
	if name, ok := familyNames[t]; ok {
		t = name
	}
	t = Text(strings.Replace(string(t), "PF_", "AF_", 1))
	if slices.Contains(localFamilies, t) {
		return Verdict{}
	}
	if !strings.HasPrefix(string(t), "AF_") {
		t = "family " + t
	}
	return Verdict{State: Known, Host: string(t)}
}

// JudgeRawNetwork judges whether a network of package net is raw IP. An
// unknown network is taken for an ordinary one.
func JudgeRawNetwork(t Text) Verdict {
	before, hole, _, found := t.cut()
	if name, _, _ := strings.Cut(string(before), ":"); name == "ip" || name == "ip4" || name == "ip6" {
		return Verdict{State: Known, Host: string(before)}
	}
	if found && before == "" && hole.Kind == Param {
		return judgeHole(hole)
	}
	return Verdict{}
}

// Networks and database drivers whose addresses are files, not hosts.
var localNetworks = []Text{"unix", "unixgram", "unixpacket", "pipe", "npipe", "memory",
	"duckdb", "ql", "ramsql", "sqlmock", "txdb", "genji", "chai"}

// IsLocalNetwork reports whether t names a network, or a database driver,
// that never leaves the machine.
func IsLocalNetwork(t Text) bool {
	return slices.Contains(localNetworks, t) || strings.HasPrefix(string(t), "sqlite")
}
