// Package emulator serves Google Cloud's REST APIs from one process, for the sandbox
// and for tests. A call to https://HOST/PATH is served at /HOST/PATH. It refuses what
// the real services are known to refuse, and answers 501 to what it cannot do. It
// never opens a connection, checks no credentials, and knows nothing of the provider.
package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/emulator/cloud"
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Options configures a Server. The zero value is an instant emulator in memory.
type Options struct {
	DataDir string        // where its data outlives the process; one emulator at a time may use it
	OpTime  time.Duration // how long an operation runs
	Latency time.Duration // added to every call
	// Schemas outranks the catalog. For types and APIs that the catalog lacks, it
	// must also list its own tokens with a method Added() ([]string, error).
	Schemas schema.Source
	// Realistic adds the delays and errors of rules/realistic.yaml, and an OpTime if there is none.
	Realistic bool
	LogSize   int              // how many of the latest calls Requests keeps
	Now       func() time.Time // the clock that operations run by; time.Now if nil
}

// ErrInUse is the cause when another emulator has the data folder open.
var ErrInUse = store.ErrInUse

// Server is the emulator. It is safe for concurrent use.
type Server struct {
	apis    *route.Index
	cloud   *cloud.Cloud
	latency time.Duration
	faults  faults
	log     requestLog
	uploads uploads
	control http.Handler
	realism *realism // nil unless the mode is on
}

// New returns an emulator, which the caller serves over HTTP and then closes.
func New(opts Options) (*Server, error) {
	apis, err := route.NewIndex(opts.Schemas)
	if err != nil {
		return nil, err
	}
	var realistic *rules.Realistic
	if opts.Realistic {
		if realistic, err = rules.LoadRealistic(); err != nil {
			return nil, err
		}
		opts.OpTime = cmp.Or(opts.OpTime, realistic.OpTime)
	}
	data, err := store.Open(opts.DataDir)
	if err != nil {
		next := "check the folder's permissions, or delete it to start with an empty cloud"
		if errors.Is(err, ErrInUse) {
			next = "wait for the command that holds its lock to end"
		}
		return nil, &diag.Error{Cause: fmt.Errorf("cannot open the emulator's data in %s: %w", opts.DataDir, err), Next: next}
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	s := &Server{apis: apis, latency: opts.Latency, log: requestLog{size: opts.LogSize}}
	s.cloud = cloud.New(data, s.apis, opts.OpTime, opts.Now)
	s.control = s.newControl()
	if opts.Realistic {
		s.realism = newRealism(realistic, s.cloud, opts)
	}
	return s, nil
}

// Close releases the data folder. Everything that was answered is in it already.
func (s *Server) Close() error { return s.cloud.Close() }

// Object is a stored resource.
type Object = cloud.Object

// Objects returns what clients and their deployments have created, by API and name.
// It leaves out what the services made by themselves, such as the default network.
func (s *Server) Objects() ([]Object, error) { return s.cloud.Objects() }

// Edit sets fields of a resource by dotted path, behind its clients' backs and with
// no checks. Nil removes a field. The name is an Object's, or enough of its last
// segments to be unique: reservations/r.
func (s *Server) Edit(name string, fields map[string]any) error { return s.cloud.Edit(name, fields) }

// Remove deletes a resource, named as for Edit, at once and with no checks.
func (s *Server) Remove(name string) error { return s.cloud.Remove(name) }

// StartDisabled makes a service, such as pubsub.googleapis.com, answer 403 in each
// project until it is enabled there through Service Usage.
func (s *Server) StartDisabled(service string) error { return s.cloud.StartDisabled(service) }

// ProjectNumber returns the number that every emulator gives a project id.
func ProjectNumber(project string) string { return cloud.ProjectNumber(project) }
