package faultproxy

import (
	"net"
	"sync"
	"time"

	"auditor/internal/testenv/testtools"
)

// listener is a TCP listener that can go away and come back at the same address.
type listener struct {
	address  *net.TCPAddr
	accepted chan net.Conn
	closed   chan struct{}

	mu sync.Mutex
	// socket is nil while connections are refused.
	socket *net.TCPListener
	conns  []*net.TCPConn
	// outage is nil while the listener is up.
	outage *time.Timer
	ended  bool
	err    error
}

func listen(address string) (*listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &listener{address: resolved, accepted: make(chan net.Conn), closed: make(chan struct{})}
	l.restore()
	return l, l.failure()
}

func (l *listener) Addr() net.Addr { return l.address }

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.ended {
		l.ended = true
		close(l.closed)
		l.drop(true)
	}
	return nil
}

func (l *listener) failure() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// interrupt begins an outage, unless there is one.
func (l *listener) interrupt(length time.Duration, refuse bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.outage == nil {
		l.outage = time.AfterFunc(length, l.restore)
		l.drop(refuse)
	}
}

func (l *listener) drop(socketToo bool) {
	if socketToo && l.socket != nil {
		_ = l.socket.Close()
		l.socket = nil
	}
	for _, conn := range l.conns {
		reset(conn)
	}
	l.conns = nil
}

func (l *listener) restore() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.outage != nil {
		l.outage.Stop()
		l.outage = nil
	}
	if l.socket != nil || l.ended {
		return
	}
	// A child that was being forked when the socket closed holds the port for a moment.
	l.err = testtools.Poll(10*time.Second, func() (err error) {
		l.socket, err = net.ListenTCP("tcp", l.address)
		return err
	})
	if l.err == nil {
		go l.pump(l.socket)
	}
}

func (l *listener) pump(socket *net.TCPListener) {
	for {
		conn, err := socket.AcceptTCP()
		if err != nil {
			return
		}
		if l.admit(conn) {
			select {
			case l.accepted <- conn:
			case <-l.closed:
			}
		}
	}
}

func (l *listener) admit(conn *net.TCPConn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.outage != nil || l.ended {
		reset(conn)
		return false
	}
	l.conns = append(l.conns, conn)
	return true
}

// reset closes with an RST. Its errors mean that the connection was closed already.
func reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0)
	_ = conn.Close()
}
