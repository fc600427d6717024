package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/pulumi/dialect"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// maxProblems bounds the errors reported, since one cause may fail every resource.
const maxProblems = 10

// translate returns the state that the export becomes, with its secrets in clear.
func (a Adoption) translate(ctx context.Context, g *graph) (*state.Snapshot, error) {
	if a.Stack.Scrubber != nil {
		for _, n := range g.nodes {
			a.Stack.Scrubber.Learn(value.List(n.Inputs.Value(), n.Outputs.Value()))
		}
	}
	connections, err := a.connect(g)
	if err != nil {
		return nil, err
	}
	var work errgroup.Group
	work.SetLimit(cmp.Or(a.Stack.Parallel, engine.DefaultParallel))
	problems := make([]error, len(g.nodes))
	for i, n := range g.nodes {
		if connection := connections[n]; connection != nil {
			work.Go(func() error { problems[i] = a.adoptObject(ctx, n, connection); return nil })
		}
	}
	_ = work.Wait() // each error is in problems
	if ctx.Err() != nil {
		return nil, engine.ErrInterrupted
	}
	if err := summarize(g, problems); err != nil {
		return nil, err
	}
	adopted := state.NewSnapshot()
	adopted.Apply(state.Entry{Meta: state.NewMeta(a.Stack.Project), Put: g.records()})
	adopted.Outputs = g.outputs
	if err := adopted.Check(); err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the export does not make a valid state: %w", err),
			Next:  "where two resources are one object, forget one with `pulumi state delete`, and export again",
		}
	}
	return adopted, nil
}

// summarize reports each distinct problem once.
func summarize(g *graph, problems []error) error {
	var distinct []error
	seen := map[string]bool{}
	for i, err := range problems {
		if err != nil && !seen[err.Error()] && len(distinct) < maxProblems {
			seen[err.Error()] = true
			distinct = append(distinct, diag.About(g.nodes[i].URN, "", err))
		}
	}
	return errors.Join(distinct...)
}

// connection makes a read-only provider at first need.
type connection func() (provider.Provider, error)

// connect stores the explicit providers' settings, and returns the provider of each
// object that exists.
func (a Adoption) connect(g *graph) (map[*node]connection, error) {
	explicit, defaults, connections := map[*node]connection{}, map[string]connection{}, map[*node]connection{}
	for _, n := range g.nodes {
		switch name := packageOf(n.URN); {
		case n.record == nil:
		case n.record.Kind == goal.Provider:
			settings, err := a.Dialects[name].Settings(n.settings())
			if err != nil {
				return nil, diag.About(n.URN, "", err)
			}
			explicit[n] = a.connection(name, settings)
			n.record.Object.Inputs, n.record.Withheld = settings.Clone(), credentials(a.Stack.Packages[name], settings)
			for _, key := range n.record.Withheld {
				delete(n.record.Object.Inputs, key)
			}
		case !n.record.Exists():
			n.record.Object.ID = n.ID
		case n.record.Provider != 0:
			connections[n] = explicit[n.provider]
		case defaults[name] == nil:
			settings, err := a.defaultSettings(name, n.provider)
			if err != nil {
				return nil, err
			}
			defaults[name] = a.connection(name, settings)
			fallthrough
		default:
			connections[n] = defaults[name]
		}
	}
	return connections, nil
}

func credentials(pkg engine.Package, settings value.Object) []string {
	if pkg.Credentials == nil {
		return nil
	}
	return pkg.Credentials(settings)
}

// settings returns a provider's inputs, less those that concern its plugin.
func (n *node) settings() value.Object {
	if n == nil {
		return nil
	}
	settings := n.Inputs.Clone()
	for _, key := range []string{"version", "pluginDownloadURL", "__internal"} {
		delete(settings, key)
	}
	return settings
}

func (a Adoption) connection(name string, settings value.Object) connection {
	return sync.OnceValues(func() (provider.Provider, error) {
		return a.Stack.Packages[name].New(provider.Config{Settings: settings, ReadOnly: true})
	})
}

// configured returns what the stack's config says of a package's default provider.
func configured(stack *engine.Stack, name string) (value.Object, error) {
	config, err := stack.Config()
	settings := value.Object{}
	for _, prefix := range stack.Packages[name].ConfigPrefixes {
		for key, setting := range config {
			if short, ok := strings.CutPrefix(key, prefix); ok {
				settings[short] = setting
			}
		}
	}
	return settings, err
}

// defaultSettings come from the stack's config, as in every later run. It warns where
// Pulumi's provider had others, which may mean another cluster or project.
func (a Adoption) defaultSettings(name string, exported *node) (value.Object, error) {
	settings, err := configured(a.Stack, name)
	if err == nil {
		settings, err = a.Dialects[name].Settings(settings)
	}
	if err != nil {
		return nil, err
	}
	former, err := a.Dialects[name].Settings(exported.settings())
	for _, key := range former.Keys() {
		if former[key].Text() != settings[key].Text() && a.Stack.Events != nil {
			a.Stack.Events(engine.Event{Type: engine.Notice, Text: fmt.Sprintf(
				"warning: Pulumi's default provider had the setting %s:%s, which this stack's settings lack or differ on", name, key)})
		}
	}
	return settings, err
}

func (a Adoption) adoptObject(ctx context.Context, n *node, connect connection) error {
	through, err := connect()
	if err != nil {
		return err
	}
	exported := dialect.Resource{URN: n.record.URN, ID: n.ID, Inputs: n.Inputs, Outputs: n.Outputs}
	object, err := a.Dialects[packageOf(n.URN)].Adopt(ctx, exported, n.provider.settings(), through)
	if err != nil {
		return err
	}
	object.Inputs = object.Inputs.Value().SecretLike(n.Inputs.Value()).Fields()
	object.Outputs = secrets.Spread(object.Outputs.Value().SecretLike(n.Outputs.Value()).Fields(), object.Inputs)
	object.Private = secrets.Spread(object.Private, object.Inputs)
	if len(n.InitErrors) > 0 && object.Problem == "" {
		object.Problem = "Pulumi's last change to it did not complete"
	}
	n.record.Object = object
	return nil
}

// records returns the records to store. A replaced copy that is the same object as
// another record's has nothing to delete, and deleting it would take the other's.
func (g *graph) records() []*state.Record {
	var records []*state.Record
	for _, n := range g.nodes {
		if n.record != nil {
			records = append(records, n.record)
		}
	}
	held := map[string]bool{}
	for _, r := range records {
		if r.Exists() && !r.Doomed {
			held[r.Object.Identity] = true
		}
	}
	for _, r := range slices.Backward(records) {
		if identity := r.Object.Identity; r.Exists() && r.Doomed && identity != "" {
			r.Gone, held[identity] = held[identity], true
		}
	}
	return records
}
