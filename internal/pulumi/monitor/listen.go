package monitor

import "github.com/purlin-iac/purlin/internal/plugin"

// Listener listens where no other machine can connect.
type Listener = plugin.Listener

// Listen prefers a socket in a private folder.
func Listen() (*Listener, error) { return plugin.Listen() }

// ListenOnPort is Listen for a client that cannot dial a socket.
func ListenOnPort() (*Listener, error) { return plugin.ListenOnPort() }
