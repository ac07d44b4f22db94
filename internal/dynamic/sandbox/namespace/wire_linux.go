package namespace

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

const maxDescriptors = 253 // SCM_MAX_FD

type operation int

const (
	opSocket  operation = iota + 1 // returns the socket
	opControl                      // makes the control attempt
	opSpawn                        // takes a pipe for the wait status, then the command's files
	opSignal
	opTerminate
	opIdle // takes a pipe, and closes it once no process is left
)

// A message is a request to the init process or its reply.
type message struct {
	Op operation

	Side         Side
	Family, Type int
	Spawn        Spawn
	PID          int
	Signal       syscall.Signal
	Relayed      bool

	Notes []string
	Err   string
	Errno syscall.Errno
}

// A remoteError is a failure in the init process.
type remoteError struct {
	text  string
	errno syscall.Errno
}

func (e remoteError) Error() string { return e.text }
func (e remoteError) Unwrap() error { return e.errno }

func failure(err error) message {
	m := message{Err: err.Error()}
	errors.As(err, &m.Errno)
	return m
}

// A wire carries messages and descriptors over a blocking Unix stream socket.
type wire int

func (w wire) send(m message, fds ...int) error {
	buf := bytes.NewBuffer(make([]byte, 4))
	if err := gob.NewEncoder(buf).Encode(m); err != nil {
		return err
	}
	b := buf.Bytes()
	binary.NativeEndian.PutUint32(b, uint32(len(b)-4))
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	for len(b) > 0 {
		n, err := unix.SendmsgN(int(w), b, rights, nil, unix.MSG_NOSIGNAL)
		if err == unix.EINTR {
			continue
		} else if err != nil {
			return err
		}
		b, rights = b[n:], nil
	}
	return nil
}

func (w wire) receive() (m message, fds []int, err error) {
	var size [4]byte
	if fds, err = w.fill(size[:]); err != nil {
		return m, nil, err
	}
	body := make([]byte, binary.NativeEndian.Uint32(size[:]))
	if _, err = w.fill(body); err == nil {
		err = gob.NewDecoder(bytes.NewReader(body)).Decode(&m)
	}
	if err == nil && m.Err != "" {
		err = remoteError{m.Err, m.Errno}
	}
	if err != nil {
		closeAll(fds)
		return m, nil, err
	}
	return m, fds, nil
}

// fill reads len(b) bytes, and the descriptors that come with them.
func (w wire) fill(b []byte) (fds []int, err error) {
	oob := make([]byte, unix.CmsgSpace(4*maxDescriptors))
	for len(b) > 0 {
		n, oobn, flags, _, err := unix.Recvmsg(int(w), b, oob, unix.MSG_CMSG_CLOEXEC)
		switch {
		case err == unix.EINTR:
			continue
		case err != nil:
			return nil, err
		case n == 0:
			return nil, io.EOF
		case flags&unix.MSG_CTRUNC != 0:
			return nil, unix.EMFILE
		}
		if control, _ := unix.ParseSocketControlMessage(oob[:oobn]); len(control) > 0 {
			fds, _ = unix.ParseUnixRights(&control[0])
		}
		b = b[n:]
	}
	return fds, nil
}

func closeAll(fds []int) {
	for _, fd := range fds {
		unix.Close(fd)
	}
}
