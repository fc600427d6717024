package auto

import (
	"context"
	"errors"
	"io/fs"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googleentry"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Sandbox stands in for the clouds. It overrides settings, explicit providers and the
// environment, and no Google credential is looked for or sent. Give a sandbox a state of
// its own: it refuses that of a stack on Google Cloud.
type Sandbox struct {
	// GoogleEndpoint gets each call to https://HOST/PATH as GoogleEndpoint/HOST/PATH. It
	// is the URL of an [Emulator] or of `purlin emulator`. If it is empty, Google
	// resources are refused.
	GoogleEndpoint string
	// Kubeconfig is the text of a kubeconfig for a test cluster, where no Pod is waited
	// for. If it is empty, Kubernetes resources are refused.
	Kubeconfig string
	// Disposable lets every run destroy data in the sandbox without consent.
	Disposable bool
	// Harmless names the hosted providers, such as "tofu:hashicorp/tls", and the types written in
	// Go that reach nothing real. They run as they are, and any other is refused.
	Harmless []string
}

func (s *Sandbox) harmless() []string {
	if s == nil {
		return nil
	}
	return s.Harmless
}

// standIns returns the sandbox's servers by package, or nil if there is no sandbox.
func (s *Sandbox) standIns() map[string]func(context.Context) (string, error) {
	if s == nil {
		return nil
	}
	given := func(address, server, field string) func(context.Context) (string, error) {
		return func(context.Context) (string, error) {
			if address == "" {
				return "", &diag.Error{Cause: errors.New("the sandbox has no " + server), Next: "set Sandbox." + field}
			}
			return address, nil
		}
	}
	return map[string]func(context.Context) (string, error){
		schema.Google:     given(s.GoogleEndpoint, "emulator", "GoogleEndpoint"),
		schema.Kubernetes: given(s.Kubeconfig, "Kubernetes cluster", "Kubeconfig"),
	}
}

// Emulator is Purlin's emulator of Google Cloud, on a loopback port and in memory. Any
// number of stacks may share one.
type Emulator struct {
	url  string
	stop func() error
}

// StartEmulator starts an empty emulator. Files is as in [Project], and may be nil.
func StartEmulator(files fs.FS) (*Emulator, error) {
	schemas, err := gen.OpenFS(files, builtin.Registry())
	if err != nil {
		return nil, publicError(err)
	}
	standIn, err := googleentry.Serve(emulator.Options{Schemas: schemas})
	if err != nil {
		return nil, publicError(err)
	}
	return &Emulator{standIn.Address, standIn.Stop}, nil
}

// URL returns the emulator's address, for [Sandbox.GoogleEndpoint].
func (e *Emulator) URL() string { return e.url }

// Close stops the emulator, and its resources are gone.
func (e *Emulator) Close() error { return e.stop() }
