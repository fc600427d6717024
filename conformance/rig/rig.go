// Package rig runs the real engine, state store and Google provider against an
// emulator, with a program of one resource in place of a user's. It calls the
// emulator in process, so it opens no connection.
package rig

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"time"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
)

// Where resources go unless they say otherwise.
const (
	Project = "acme-prod"
	Region  = "us-central1"
	Zone    = "us-central1-a"
)

// Rig makes stacks that share a cloud and a state file.
type Rig struct {
	model   engine.Stack
	options google.Options
	count   int
}

// New returns a rig whose state is in dir.
func New(ctx context.Context, dir string, cloud http.Handler) (*Rig, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	store, err := sqlite.Open(ctx, filepath.Join(dir, "state.db"))
	if err != nil {
		return nil, err
	}
	keyring := &secrets.Keyring{Identities: identity.String()}
	environment := map[string]string{"GOOGLE_PROJECT": Project, "GOOGLE_REGION": Region, "GOOGLE_ZONE": Zone}
	options := google.Options{
		Schemas: googletest.Schemas(), Endpoint: "http://127.0.0.1", Sandbox: true, Transport: inProcess{cloud},
		Getenv: func(name string) string { return environment[name] },
		Sleep:  func(ctx context.Context, _ time.Duration) error { return ctx.Err() },
	}
	return &Rig{options: options, model: engine.Stack{
		Project: "conformance", Store: store, Keyring: keyring,
		NewBox: func() (*secrets.Box, error) { return keyring.NewBox(nil) },
	}}, nil
}

// Close closes the state file.
func (r *Rig) Close() error { return r.model.Store.Close() }

// Declare returns a new stack for one resource of a type, such as compute/v1:Network.
func (r *Rig) Declare(moduleAndType string) *Resource {
	r.count++
	stack := r.model
	stack.Name = fmt.Sprint("s", r.count)
	// A factory serves one stack, and takes all the grants that it sees for that stack's.
	stack.Packages = engine.PackagesOf(map[string]engine.Package{schema.Google: {New: google.New(r.options)}})
	return &Resource{stack: &stack, kind: moduleAndType}
}

type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host != "127.0.0.1" {
		return nil, errors.New("a call left the emulator for " + r.URL.Host)
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r.Clone(r.Context()))
	return w.Result(), nil
}
