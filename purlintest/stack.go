// Package purlintest runs a Purlin program in go test, on the real engine and providers
// and an emulator of Google Cloud. A project gets it with `purlin sdk --full`.
//
//	func TestGrowingKeepsTheDisk(t *testing.T) {
//		stack := purlintest.New(t, purlintest.Options{})
//		stack.Up(program)
//		stack.Config["size"] = "20"
//		stack.Preview(program).Want(purlintest.Actions{"data": auto.Update})
//	}
//
// Each call of [New] has a cloud, a state and a key of its own, which end with the test,
// so tests may run in parallel. The providers reach nothing real, whatever explicit
// providers or the environment say. The program itself is ordinary Go, and is not confined.
//
// A pattern is a resource's name, type, TYPE::NAME or URN, with * for any text, as in
// "storage/v1:Bucket::logs-*". A failed assertion marks the test as failed, and anything
// else that goes wrong ends it. So use a Stack only in the test that made it.
package purlintest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/conda"
)

// Options describe a test's surroundings. The zero value suits most projects.
type Options struct {
	// Stack is the stack's name. The default is Settings, or else "test".
	Stack string
	// Settings names a real stack, whose settings, over the project's, the test starts with. No
	// secret is opened: the test gives each a value in [Stack.Secrets]. Credentials and
	// other settings that say how to reach a server are left out.
	Settings string
	// Kubernetes starts a local control plane, which takes some seconds. It is found or
	// installed as for `purlin up --sandbox`, and runs no Pod. Without it, a Kubernetes
	// resource is an error.
	Kubernetes bool
	// Realistic gives the Google emulator the delays and passing errors of a new project, as
	// `purlin emulator --realistic` does. A run then takes seconds.
	Realistic bool
	// Files is as in [auto.Project]. The default is the project that holds the test.
	Files fs.FS
	// Harmless adds to the list of that name in purlin.yaml, as in [auto.Sandbox].
	Harmless []string
	// Policies are folders of rules that hold besides the project's own, as in [auto.Project].
	Policies []fs.FS
	// NoPolicies leaves out the project's policies folder, which is otherwise enforced as by `purlin up`.
	NoPolicies bool
}

// Stack is a stack under test. It starts empty.
type Stack struct {
	// Config and Secrets are the settings for the next run, as in [auto.Stack]. They start
	// empty, unless Options.Settings is set. The Google project defaults to "sandbox".
	Config, Secrets map[string]string

	t     testing.TB
	name  string
	cloud *cloud
	// unopened are the keys of the real stack's secrets.
	unopened []string
}

// New returns a stack in a new, empty cloud.
func New(t testing.TB, options Options) *Stack {
	t.Helper()
	c, err := startCloud(t, options)
	if err != nil {
		t.Fatalf("purlintest: %v", err)
	}
	s := (&Stack{t: t, cloud: c}).Sibling(cmp.Or(options.Stack, options.Settings, "test"))
	if options.Settings != "" {
		if err := s.loadSettings(options.Settings); err != nil {
			t.Fatalf("purlintest: %v", err)
		}
	}
	return s
}

// Sibling returns another stack of the project, in the same cloud and state. Run a program
// on it to make what s looks up, imports, collides with or reads from another stack.
func (s *Stack) Sibling(name string) *Stack {
	return &Stack{Config: map[string]string{}, Secrets: map[string]string{}, t: s.t, name: name, cloud: s.cloud}
}

// Auto returns the stack with its present settings, for runs that need [auto.Options] or
// must return their errors.
func (s *Stack) Auto(program func(*purlin.Context) error) auto.Stack {
	s.t.Helper()
	s.cloud.listings.stop()
	return s.auto(program)
}

func (s *Stack) auto(program func(*purlin.Context) error) auto.Stack {
	s.t.Helper()
	s.checkSecrets()
	project, sandbox := s.cloud.project, s.cloud.sandbox
	project.Sandbox, sandbox.Disposable = &sandbox, true
	return auto.Stack{Project: project, Name: s.name, Program: program, Config: s.Config, Secrets: s.Secrets}
}

// Preview returns what Up would do, and changes nothing in the cloud.
func (s *Stack) Preview(program func(*purlin.Context) error) Plan {
	s.t.Helper()
	plan, err := s.auto(program).Preview(runContext(), auto.Options{})
	s.cloud.listings.forget(s.name)
	return s.succeeded("Preview", auto.Result{Plan: plan}, err)
}

// Up makes the cloud match the program, and returns the plan that it applied.
func (s *Stack) Up(program func(*purlin.Context) error) Plan {
	s.t.Helper()
	result, err := s.auto(program).Up(runContext(), auto.Options{})
	s.cloud.listings.forget(s.name)
	return s.succeeded("Up", result, err)
}

// UpFails runs Up, and asserts that it fails with an error that holds the text. It
// returns the error, for [auto.Errors].
func (s *Stack) UpFails(program func(*purlin.Context) error, text string) error {
	s.t.Helper()
	result, err := s.auto(program).Up(runContext(), auto.Options{})
	s.cloud.listings.forget(s.name)
	switch {
	case err == nil:
		s.t.Errorf("Up succeeded, want an error with %q%s", text, shown(result.Plan))
	case !strings.Contains(err.Error(), text):
		s.t.Errorf("Up failed, but not with %q: %s%s", text, worded(err), shown(result.Plan))
	}
	return err
}

// Refresh accepts into state what has changed in the cloud, and returns those changes.
func (s *Stack) Refresh() Plan {
	s.t.Helper()
	result, err := s.auto(nil).Refresh(runContext(), auto.Options{})
	s.cloud.listings.forget(s.name)
	return s.succeeded("Refresh", result, err)
}

// Destroy deletes the stack's resources, and returns the plan that it applied. No test
// needs it to clean up.
func (s *Stack) Destroy() Plan {
	s.t.Helper()
	result, err := s.auto(nil).Destroy(runContext(), auto.Options{})
	s.cloud.listings.forget(s.name)
	return s.succeeded("Destroy", result, err)
}

func (s *Stack) succeeded(operation string, result auto.Result, err error) Plan {
	s.t.Helper()
	if err == nil && result.Plan == nil {
		err = errors.New("the run made no plan")
	}
	if err != nil {
		s.t.Fatalf("%s failed: %s%s", operation, worded(err), shown(result.Plan))
	}
	return Plan{Plan: result.Plan, t: s.t}
}

// worded puts auto's advice in this package's terms.
func worded(err error) string {
	return strings.ReplaceAll(err.Error(), "set Sandbox.Kubeconfig", "set Kubernetes: true in purlintest.Options")
}

// runContext lets a run install helm and kustomize, as a test installs its control plane.
func runContext() context.Context { return conda.WithInstalls(context.Background(), true) }
