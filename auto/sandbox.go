package auto

import (
	"context"
	"errors"
	"io/fs"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/workspace"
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
}

func (s *Sandbox) kubeconfig(context.Context) ([]byte, error) {
	if s.Kubeconfig == "" {
		return nil, errors.New("the sandbox has no Kubernetes cluster\nnext: set Sandbox.Kubeconfig")
	}
	return []byte(s.Kubeconfig), nil
}

// Emulator is Purlin's emulator of Google Cloud, on a loopback port and in memory. Any
// number of stacks may share one.
type Emulator struct {
	url  string
	stop func() error
}

// StartEmulator starts an empty emulator. Files is as in [Project], and may be nil.
func StartEmulator(files fs.FS) (*Emulator, error) {
	schemas, err := gen.OpenFS(files)
	if err != nil {
		return nil, publicError(err)
	}
	url, stop, err := workspace.ServeEmulator(emulator.Options{Schemas: schemas})
	if err != nil {
		return nil, publicError(err)
	}
	return &Emulator{url, stop}, nil
}

// URL returns the emulator's address, for [Sandbox.GoogleEndpoint].
func (e *Emulator) URL() string { return e.url }

// Close stops the emulator, and its resources are gone.
func (e *Emulator) Close() error { return e.stop() }
