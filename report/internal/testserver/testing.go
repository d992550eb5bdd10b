package testserver

import (
	"io"
	"testing"
)

// New is [Start] for a test: it fails tb on an error, and stops the server when tb ends.
func New(tb testing.TB, name string, o Options) *Server {
	tb.Helper()
	s, err := Start(name, o)
	if err != nil {
		tb.Fatal(err)
	}
	closeAtEnd(tb, s)
	return s
}

// NewCluster is [StartCluster] for a test.
func NewCluster(tb testing.TB, name string, n int, config ...string) *Cluster {
	tb.Helper()
	c, err := StartCluster(name, n, config...)
	if err != nil {
		tb.Fatal(err)
	}
	closeAtEnd(tb, c)
	return c
}

// Must is [Client.Do] for a test: it fails tb on an error.
func (c *Client) Must(tb testing.TB, command ...string) Reply {
	tb.Helper()
	reply, err := c.Do(command...)
	if err != nil {
		tb.Fatal(err)
	}
	return reply
}

func closeAtEnd(tb testing.TB, c io.Closer) {
	tb.Helper()
	tb.Cleanup(func() {
		if err := c.Close(); err != nil {
			tb.Error(err)
		}
	})
}
