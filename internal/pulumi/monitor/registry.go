package monitor

import (
	"errors"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// resource is one that the program has been answered about. It does not change once
// it is in the registry.
type resource struct {
	urn urn.URN
	inherited
	// goal is what the engine was given, less a managed resource's inputs. The root has none.
	goal goal.Goal
	// result is in Pulumi's form. An explicit provider's outputs are its settings.
	result goal.Result
	// plugin is set in a package that one serves.
	plugin hosted.Package
	// parts are those of a resource that its dialect composes, or that a plugin builds.
	parts []urn.URN
	// outputDependencies are a remote component's, by output.
	outputDependencies map[string]*pulumirpc.RegisterResourceResponse_PropertyDependencies
}

// inherited is what a resource's children start from.
type inherited struct {
	protect, retain bool
	deletedWith     string
	providers       map[string]string // references, by package
	aliases         []urn.URN
}

// registry holds the resources of a run, by the URNs that the program knows.
type registry struct {
	mu sync.Mutex
	// byURN holds nil for a resource that still waits for its answer.
	byURN map[urn.URN]*resource
	// outputs are those that components and the root have registered.
	outputs map[urn.URN]value.Object
	root    urn.URN
	// clientFields are the numbers of the request's fields that Purlin does not know and that
	// the client sets even for the root. So they describe the client, and are no resource's option.
	clientFields []int
	// plugins holds each hosted.Package that the program has registered, by its reference.
	plugins sync.Map
}

func newRegistry() *registry {
	return &registry{byURN: map[urn.URN]*resource{}, outputs: map[urn.URN]value.Object{}}
}

// claim reserves a URN for a resource that is about to be settled.
func (r *registry) claim(u urn.URN) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.byURN[u]; taken {
		return &diag.Error{Cause: errors.New("it is declared twice"), Next: "give one of the two another name"}
	}
	r.byURN[u] = nil
	return nil
}

func (r *registry) settle(settled *resource) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byURN[settled.urn] = settled
}

func (r *registry) setRoot(root *resource, clientFields []int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.root != "" {
		return &diag.Error{Cause: errors.New("the program starts a second stack"), Next: "call pulumi.Run once"}
	}
	r.root, r.clientFields, r.byURN[root.urn] = root.urn, clientFields, root
	return nil
}

func (r *registry) rootAndClientFields() (urn.URN, []int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.root, r.clientFields
}

// find returns nil for a resource that has had no answer.
func (r *registry) find(u string) *resource {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byURN[urn.URN(u)]
}

func (r *registry) setOutputs(u urn.URN, outputs value.Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outputs[u] = outputs
}

// state returns a resource's outputs as they stand.
func (r *registry) state(of *resource) value.Object {
	r.mu.Lock()
	defer r.mu.Unlock()
	if of.goal.Kind == goal.Component || of.urn == r.root {
		return r.outputs[of.urn]
	}
	return of.result.Outputs
}

func (r *registry) stackOutputs() (outputs value.Object, registered bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	outputs, registered = r.outputs[r.root]
	return outputs, registered && r.root != ""
}
