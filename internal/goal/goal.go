// Package goal is the contract between a program and the engine: what a program
// wants, and what it is told in return. Every kind of program reaches the engine
// through it. It holds types only.
package goal

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Program is a user's program, ready to be run any number of times.
type Program interface {
	// Run runs it once. It returns when the program has ended, and makes no call on
	// the monitor after that. The result is nil if the program itself did nothing
	// wrong, even when steps failed. Cancelling ctx ends the program at once.
	Run(ctx context.Context, info Info, monitor Monitor) error
}

// Info is what a program is told at its start.
type Info struct {
	Project, Stack string
	Preview        bool
	// Config maps keys to values, strings as they were typed. Secrets are marked, and
	// those whose key is not at hand are unknown.
	Config value.Object
}

// Monitor is the engine as a running program sees it. It is safe for concurrent use.
type Monitor interface {
	// Declare lists every resource that the program will register or abandon. It is
	// called once, before any Register, and not at all if the program's function
	// failed. After an error the program is ended.
	Declare([]urn.URN) error
	// Stream takes the place of Declare for a program that cannot list its resources
	// ahead. It may then register, in an apply, a resource that its plan did not have,
	// which is put off until a further round has planned it.
	Stream()
	// Register states a goal, after its parent, provider and dependencies have had
	// their results. It does not block. Reply is called once, from any goroutine,
	// and must not block.
	Register(g Goal, reply func(Result))
	// Abandon says that a declared resource will not be registered, because
	// something that it waits for failed.
	Abandon(urn.URN)
	// Lookup returns the outputs of an object that exists. It may come before
	// Declare, so it takes an explicit provider by its settings, or nil.
	Lookup(ctx context.Context, token, id string, providerSettings value.Object) (value.Object, error)
	// Invoke reads a data source, after its provider and dependencies have had their results. The
	// result has Outputs, or is Partial while the source cannot be read. An error is the program's to report.
	Invoke(ctx context.Context, call Call) (Result, error)
	// Export sets the stack's outputs. It is called last, unless something failed.
	Export(value.Object)
	// Conceal tells of secrets that the program is about to handle, and might print.
	Conceal(value.Value)
	// Follow tells of secrets that the program gets as plain values, other than by Lookup.
	// Whatever it sends afterwards is secret where it repeats them.
	Follow(value.Value)
	// Settings says which settings the program reads. It is called at most once, at its end.
	Settings(SettingUse)
	// Print passes on one line that the program wrote.
	Print(line string)
}

// ErrNotFound is what an error from Monitor.Lookup wraps when there is no such object,
// so that a program can branch on it.
var ErrNotFound = errors.New("nothing exists")

// Kind is what sort of thing a goal declares.
type Kind string

// The kinds of goal. Their values are stored in state.
const (
	Managed   Kind = "managed"   // an object that Purlin creates, updates and deletes
	External  Kind = "external"  // an object that is only read: GetX
	Component Kind = "component" // a group of resources
	Provider  Kind = "provider"  // an explicit provider; Inputs are its settings
)

// ProviderType starts the type of an explicit provider, and its package ends it.
const ProviderType = urn.ProviderType

// StackReference is the type of an External goal whose ID names another stack. Its
// outputs are "name" and "outputs".
const StackReference = "pulumi:pulumi:StackReference"

// StackOutput is the type of a lookup whose ID is another stack's name, quoted as in Go,
// and then the name of one of its outputs. The answer has the output as "value", and a
// list for people of all the stack's outputs as "others".
const StackOutput = "pulumi:purlin:StackOutput"

// Goal is one declared resource, with its inputs as far as they are known.
// Options that children inherit are already applied to them.
type Goal struct {
	URN    urn.URN
	Kind   Kind
	Source string // file:line of the declaration
	Inputs value.Object
	// ID names the object to read for an External goal, where it may be unknown,
	// and the object to adopt for a Managed one with the Import option.
	ID value.Value

	Parent   urn.URN // empty at the top of the stack
	Provider urn.URN // empty for the package's default provider
	// Dependencies are direct only: those that the inputs carry, and DependsOn with
	// each component standing for the resources inside it.
	Dependencies []urn.URN
	Aliases      []urn.URN

	Protect             bool
	RetainOnDelete      bool
	Disposable          bool // its data may be destroyed without further consent
	DeleteBeforeReplace bool
	IgnoreChanges       []string // field paths, as typed
	ReplaceOnChanges    []string
	SecretOutputs       []string      // top-level outputs to store as secrets
	Timeout             time.Duration // for each mutation; zero means the default
	// Unbuilt is set in a plan for a component whose children only the apply can declare.
	Unbuilt bool `json:",omitempty"`
	// Naming is the stack's rule for an automatic name, if it has one.
	Naming autoname.Rule `json:",omitzero"`
	// Plugin says which of a package's plugins serves the resource, and how. Only that package reads it.
	Plugin value.Object `json:",omitempty"`
	// Absent serves only to explain a failure.
	Absent []Absence `json:"-"`
}

// Absence is an input that is unset because the program gave it an absent Output.
type Absence struct {
	Field  string
	Output string // in words: the output selfLink of compute/v1:Network "main"
}

// Result answers a goal.
type Result struct {
	// Failed is set when the step failed or never ran. The engine reports why; the
	// program abandons whatever waits for this resource.
	Failed bool
	// Deferred is set, with Failed, when the step waits for a further round.
	Deferred bool
	ID       value.Value // a string, or unknown
	// Outputs may hold unknowns at any depth. If Partial is set, every top-level
	// output that they lack is unknown too; otherwise it is absent.
	Outputs value.Object
	Partial bool
	// ToBeCreated is set in a plan for an object that is still to be made.
	ToBeCreated bool
}

// AllowDataLoss is the key of the setting that lists the resources whose data a run may destroy.
const AllowDataLoss = "allowDataLoss"

// Settings picks a default provider's out of a stack's config. A later prefix outranks an earlier.
func Settings(config value.Object, prefixes []string) value.Object {
	settings := value.Object{}
	for _, prefix := range prefixes {
		for key, setting := range config {
			if name, ok := strings.CutPrefix(key, prefix); ok {
				settings[name] = setting
			}
		}
	}
	return settings
}
