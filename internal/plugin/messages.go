package plugin

import (
	"time"

	"google.golang.org/grpc/codes"
)

// A command and its keeper are the same executable, and exchange these as gob over two pipes.
// The command sends a launch and then orders. The keeper sends a readiness and then reports.

type launch struct {
	Path, Dir string
	Args, Env []string
	Handshake Handshake
	Limits    limits
	// Log is the path of the log to make, or empty if there will be no write.
	Log string
}

type readiness struct {
	// Problem says why the plugin did not start.
	Problem  string
	Endpoint endpoint
	// Process and Folder let the command clean up if the keeper is killed.
	Process int
	Folder  string
}

type order struct {
	// Discard says that nobody needs the log any more. Any other order is a write.
	Discard bool

	ID, Method string
	Request    []byte
	// Key seals this one reply.
	Key   []byte
	Limit time.Duration
}

type report struct {
	// Ended says how the plugin ended, to follow its name. Any other report is on a write.
	Ended string

	ID    string
	Reply []byte
	// Unsent says why the write was not made.
	Unsent  string
	Code    codes.Code
	Message string
}
