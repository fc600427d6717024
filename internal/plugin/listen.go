package plugin

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
)

// Listener listens where no other machine can connect.
type Listener struct {
	net.Listener
	// Target is what a gRPC client dials.
	Target string
	folder string // holds the socket, if there is one
}

// Listen prefers a socket in a private folder: clients do not authenticate, and any local user can reach a port.
func Listen() (*Listener, error) {
	if runtime.GOOS == "windows" { // Node cannot dial a socket there
		return ListenOnPort()
	}
	// The user's temporary folder may have a name too long or too odd for an address.
	for _, base := range []string{os.TempDir(), "/tmp"} {
		if !filepath.IsAbs(base) || (&url.URL{Path: base}).EscapedPath() != base {
			continue
		}
		folder, err := os.MkdirTemp(base, "purlin-")
		if err != nil {
			continue
		}
		socket := filepath.Join(folder, "monitor")
		if listener, err := net.Listen("unix", socket); err == nil {
			return &Listener{Listener: listener, Target: "unix://" + socket, folder: folder}, nil
		}
		_ = os.Remove(folder)
	}
	return ListenOnPort()
}

// ListenOnPort is Listen for a client that cannot dial a socket.
func ListenOnPort() (*Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return &Listener{Listener: listener, Target: listener.Addr().String()}, nil
}

// Close removes the socket's folder, too.
func (l *Listener) Close() error {
	err := l.Listener.Close()
	if l.folder != "" {
		_ = os.RemoveAll(l.folder)
	}
	return err
}
