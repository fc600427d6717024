package registry

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Sandbox says how a package runs where nothing real may be reached. One that sets no field is refused there.
type Sandbox struct {
	// Start starts a stand-in for the package's server.
	Start func(context.Context, Site) (StandIn, error)
	// Harmless is set if the provider reaches nothing, and so needs no stand-in.
	Harmless bool
	// Declared is set if only the project can say so. The package then asks Env.CheckHarmless before it runs anything.
	Declared bool
}

// Site is where a stand-in runs.
type Site struct {
	// Dir keeps its data for the next command. If it is empty, nothing is kept.
	Dir     string
	Schemas schema.Source
	Getenv  func(string) string // os.Getenv if nil
	// Realistic asks for the delays and passing errors of the real server, where the stand-in has them.
	Realistic bool
	// Notice is told of anything that takes time.
	Notice func(string)
}

// StandIn is a running server that takes the place of a real one.
type StandIn struct {
	// Address leads the package's provider to it: a URL, or the text of a kubeconfig.
	Address string
	Stop    func() error
	// Find returns the object of a resource, for a test to change behind its stack's back.
	Find func(ctx context.Context, token schema.Token, id string, outputs value.Value) (Live, error)
}

// ErrNoObject is Find's error for a resource that the stand-in does not hold.
var ErrNoObject = errors.New("the cloud has no object of its own for it: it is gone, or is a part of another, as an IAM grant is")

// Live is a resource as a stand-in has it.
type Live struct {
	Body value.Value
	// Write stores a body that differs in one top-level field.
	Write  func(body value.Value, field string) error
	Remove func() error
}
