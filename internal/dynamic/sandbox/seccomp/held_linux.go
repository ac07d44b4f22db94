package seccomp

import (
	"encoding/binary"
	"fmt"

	"golang.org/x/sys/unix"
)

const (
	maxSockaddr = 128  // sizeof(struct sockaddr_storage)
	maxMessages = 1024 // UIO_MAXIOV, where sendmmsg stops
)

// A Held is a system call that waits for Listener.Release.
type Held struct {
	Call   Call
	Number int // as the process gave it
	Thread int // in the listener's PID namespace
	Args   [6]uint64

	id   uint64
	word int
	err  error // from reading the arguments of a socketcall
}

func newHeld(n *notification) *Held {
	h := &Held{Number: int(n.number), Thread: int(n.tid), Args: n.args, id: n.id}
	for _, a := range abis {
		if a.arch != n.arch {
			continue
		}
		h.word = a.word
		for call, number := range a.numbers {
			if number == n.number {
				h.Call = call
			}
		}
	}
	if h.word == 4 {
		for i, arg := range h.Args {
			h.Args[i] = uint64(uint32(arg))
		}
	}
	if h.Call == socketcall {
		h.unpackSocketcall()
	}
	return h
}

func (h *Held) unpackSocketcall() {
	sub := subcalls[uint32(h.Args[0])]
	packed := make([]byte, 4*sub.args)
	h.Call, h.err = sub.call, h.Read(h.Args[1], packed)
	for i := range sub.args {
		h.Args[i] = uint64(binary.LittleEndian.Uint32(packed[4*i:]))
	}
}

// Err says why Args could not be read, if they could not.
func (h *Held) Err() error { return h.err }

// Read fills b from the memory of the held process.
func (h *Held) Read(address uint64, b []byte) error {
	local := []unix.Iovec{{Base: &b[0]}}
	local[0].SetLen(len(b))
	n, err := unix.ProcessVMReadv(h.Thread, local, []unix.RemoteIovec{{Base: uintptr(address), Len: len(b)}}, 0)
	if err == nil && n < len(b) {
		err = unix.EFAULT
	}
	if err != nil {
		return fmt.Errorf("read its memory: %w", err)
	}
	return nil
}

// Sockaddrs returns each struct sockaddr that the call names, at least two
// bytes long. After an error it still returns those that came before.
func (h *Held) Sockaddrs() ([][]byte, error) {
	switch h.Call {
	case Connect:
		return h.appendSockaddr(nil, h.Args[1], uint32(h.Args[2]))
	case Sendto:
		return h.appendSockaddr(nil, h.Args[4], uint32(h.Args[5]))
	case Sendmsg:
		return h.messageNames(1)
	case Sendmmsg:
		return h.messageNames(min(uint32(h.Args[2]), maxMessages))
	}
	return nil, nil
}

// messageNames reads msg_name and msg_namelen, which begin a struct mmsghdr of
// eight words.
func (h *Held) messageNames(count uint32) (names [][]byte, err error) {
	head := make([]byte, h.word+4)
	for i := range uint64(count) {
		if err := h.Read(h.Args[1]+i*8*uint64(h.word), head); err != nil {
			return names, err
		}
		var pointer [8]byte
		copy(pointer[:], head[:h.word])
		names, err = h.appendSockaddr(names, binary.LittleEndian.Uint64(pointer[:]), binary.LittleEndian.Uint32(head[h.word:]))
		if err != nil {
			break
		}
	}
	return names, err
}

func (h *Held) appendSockaddr(list [][]byte, address uint64, size uint32) ([][]byte, error) {
	if address == 0 || size < 2 {
		return list, nil
	}
	b := make([]byte, min(size, maxSockaddr))
	if err := h.Read(address, b); err != nil {
		return list, err
	}
	return append(list, b), nil
}
