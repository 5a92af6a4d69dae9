package testtools

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"testing"
)

// These ports lie below the range that the kernel hands out, so no outgoing connection takes one by chance.
const firstPort, portCount = 15000, 15000

// claims keeps the sockets that reserve ports from being garbage collected.
var claims sync.Map

// ReservePort returns a free loopback TCP port that no other test, in any process, gets while this process lives.
// The UDP port of the same number serves as the lock.
func ReservePort() (int, error) {
	var err error
	for range 200 {
		port := firstPort + rand.IntN(portCount)
		if err = claim(port); err == nil {
			return port, nil
		}
	}
	return 0, fmt.Errorf("reserve a loopback port: %w", err)
}

func claim(port int) error {
	address := fmt.Sprintf("127.0.0.1:%d", port)
	lock, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	claims.Store(port, lock)
	// Dialling, unlike listening, leaves no socket for a child that is being forked to hold on to.
	if conn, err := net.Dial("tcp", address); err == nil {
		_ = conn.Close()
		return fmt.Errorf("%s is in use", address)
	}
	return nil
}

// FreePort is [ReservePort] for a test.
func FreePort(t testing.TB) int {
	t.Helper()
	port, err := ReservePort()
	if err != nil {
		t.Fatal(err)
	}
	return port
}
