package monitor

import (
	"context"
	"errors"
	"fmt"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin"
	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Organization is what Pulumi calls it when state is self-managed.
const Organization = "organization"

// connections holds the plugins that run components and methods. They act as part of the program, and so live for one run of it.
type connections struct {
	mu      sync.Mutex
	started map[connectionKey]func() (*hosted.Connection, error)
}

type connectionKey struct {
	plugin   string
	provider urn.URN
}

// connect returns the plugin for a request, with the settings of the explicit provider, or of the default one.
func (r *run) connect(ctx context.Context, pkg string, req versioned, explicit *resource) (*hosted.Connection, error) {
	settings, err := r.settings(pkg, explicit)
	if err != nil {
		return nil, err
	}
	wanted, err := r.pluginOf(pkg, req, explicit)
	if err != nil {
		return nil, err
	}
	key := connectionKey{plugin: string(hosted.Options{Package: wanted}.Encode().AppendJSON(nil))}
	if explicit != nil {
		key.provider = explicit.urn
	}
	return r.connections.once(key, func() (*hosted.Connection, error) { return r.hosting().Host.Connect(ctx, wanted, settings, r.endpoint) })
}

func (c *connections) once(key connectionKey, start func() (*hosted.Connection, error)) (*hosted.Connection, error) {
	c.mu.Lock()
	if c.started == nil {
		c.started = map[connectionKey]func() (*hosted.Connection, error){}
	}
	if c.started[key] == nil {
		c.started[key] = sync.OnceValues(start)
	}
	started := c.started[key]
	c.mu.Unlock()
	return started()
}

// close is called once no request is under way.
func (c *connections) close() {
	for _, started := range c.started {
		if conn, err := started(); err == nil {
			_ = conn.Close() // all its answers are in
		}
	}
}

// forConnection returns what a program sent, in a form that the plugin takes.
func forConnection(conn *hosted.Connection, sent *structpb.Struct, decoded value.Object) (*structpb.Struct, error) {
	switch {
	case !conn.Accepts.Secrets:
		return nil, &diag.Error{
			Cause: errors.New("its plugin does not take secrets, and so would pass the stack's on in clear"),
			Next:  "use a newer version of the plugin",
		}
	case !conn.Accepts.Resources:
		return property.Encode(property.WithoutReferences(decoded), property.Options{}), nil
	case !conn.Accepts.Outputs:
		return property.Encode(decoded, property.Options{}), nil
	}
	return sent, nil
}

// explain words a plugin's error, with each input that it finds fault with.
func explain(conn *hosted.Connection, err error) error {
	problems := []error{conn.Explain(err)}
	refusal, ok := errors.AsType[*plugin.Refusal](err)
	if !ok {
		return problems[0]
	}
	for _, detail := range refusal.Status.Details() {
		inputs, _ := detail.(*pulumirpc.InputPropertiesError)
		for _, input := range inputs.GetErrors() {
			problems = append(problems, &diag.Error{
				Field: input.GetPropertyPath(), Cause: fmt.Errorf("the plugin refuses it: %s", input.GetReason()), Next: "change this input",
			})
		}
	}
	return errors.Join(problems...)
}
