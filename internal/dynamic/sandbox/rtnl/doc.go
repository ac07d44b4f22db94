// Package rtnl configures links, addresses and routes of a new network
// namespace on Linux.
//
// It exists because the netlink libraries import net, which the canary's init
// process must not (see package namespace).
package rtnl
