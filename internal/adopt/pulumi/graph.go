package pulumi

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// node is an exported resource and the record that it becomes.
type node struct {
	checkpoint.Resource
	// record is nil for the root and for default providers, which Purlin does not store.
	record   *state.Record
	provider *node
}

func (n *node) key() state.Key {
	if n == nil || n.record == nil {
		return 0
	}
	return n.record.Key
}

// graph is an export with its references resolved. Its records have no objects yet.
type graph struct {
	nodes     []*node
	outputs   value.Object
	copies    map[urn.URN][]*node
	providers map[string]*node // by reference
}

func packageOf(u urn.URN) string { return goal.PackageOf(u.Type()) }

// kindOf returns "" for what has no record.
func kindOf(r checkpoint.Resource) goal.Kind {
	token, name := r.URN.Type(), r.URN.Name()
	switch isProvider := strings.HasPrefix(token, goal.ProviderType); {
	case token == dialect.RootType && r.Parent == "":
		return ""
	case isProvider && r.Parent == "" && (name == "default" || strings.HasPrefix(name, "default_")):
		return ""
	case isProvider:
		return goal.Provider
	case !r.Custom:
		return goal.Component
	case r.External || token == goal.StackReference:
		return goal.External
	}
	return goal.Managed
}

// link gives each resource its record in the named stack.
func link(resources []checkpoint.Resource, stack string, dialects dialect.Set) (*graph, error) {
	if err := checkPackages(resources, dialects); err != nil {
		return nil, err
	}
	resources = withCharts(resources)
	g := &graph{copies: map[urn.URN][]*node{}, providers: map[string]*node{}}
	for i, r := range resources {
		n := &node{Resource: r}
		if kind := kindOf(r); kind != "" {
			n.record = &state.Record{Key: state.Key(i + 1), URN: r.URN.In(stack, r.URN.Project()), Kind: kind, Doomed: r.Delete}
			if err := g.addEdges(n); err != nil {
				return nil, &diag.Error{Resource: r.URN, Cause: err, Next: "mend the stack with `pulumi state repair`, and export again"}
			}
		} else if r.URN.Type() == dialect.RootType {
			g.outputs = r.Outputs
		}
		if n.record != nil && n.record.Kind == goal.Managed {
			n.record.Protect, n.record.Retain, n.record.Gone = r.Protect, r.RetainOnDelete, r.PendingReplacement
			n.record.Timeout, n.record.SecretOutputs = r.Timeouts.Longest(), r.SecretOutputs
		}
		if strings.HasPrefix(r.URN.Type(), goal.ProviderType) {
			g.providers[r.Reference()] = n
		}
		g.nodes, g.copies[r.URN] = append(g.nodes, n), append(g.copies[r.URN], n)
	}
	return g, nil
}

// addEdges ties a record to its parent, its provider and its dependencies. A URN does not
// say which copy of a replaced resource is meant, so a dependent is ordered after all
// that came before it.
func (g *graph) addEdges(n *node) error {
	missing := func(role, name string) error {
		return fmt.Errorf("its %s, %s, does not come before it in the export", role, name)
	}
	if n.Parent != "" {
		copies := g.copies[n.Parent]
		if len(copies) == 0 {
			return missing("parent", string(n.Parent))
		}
		// A replaced child belongs to the replaced copy of its parent, if there is one.
		sameAge := slices.IndexFunc(copies, func(c *node) bool { return c.Delete == n.Delete })
		n.record.Parent = copies[max(0, sameAge)].key()
	}
	if n.Provider != "" && n.Custom {
		n.provider = g.providers[n.Provider]
		if n.provider == nil || packageOf(n.provider.URN) != packageOf(n.URN) {
			return missing("provider", n.Provider)
		}
		n.record.Provider = n.provider.key()
	}
	for _, dependency := range n.Dependencies {
		if len(g.copies[dependency]) == 0 {
			return missing("dependency", string(dependency))
		}
	}
	for _, dependency := range append(slices.Clone(n.Dependencies), n.DeletedWith) {
		for _, c := range g.copies[dependency] {
			if c.record != nil {
				n.record.Dependencies = append(n.record.Dependencies, c.key())
			}
		}
	}
	slices.Sort(n.record.Dependencies)
	n.record.Dependencies = slices.Compact(n.record.Dependencies)
	return nil
}

// checkPackages names every package that has no dialect.
func checkPackages(resources []checkpoint.Resource, dialects dialect.Set) error {
	foreign := map[string][]urn.URN{}
	for _, r := range resources {
		kind, name := kindOf(r), packageOf(r.URN)
		needsDialect := kind != "" && kind != goal.Component && r.URN.Type() != goal.StackReference
		if needsDialect && dialectOf(dialects, name) == nil {
			foreign[name] = append(foreign[name], r.URN)
		}
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(foreign)) {
		problems = append(problems, &diag.Error{
			Resource: foreign[name][0],
			Cause: fmt.Errorf("the provider %q is not supported (%s; resources in the export: %d)", name, foreign[name][0].Type(),
				len(foreign[name])),
			Next: "move its resources to a stack of their own with `pulumi state move`, and export again",
		})
	}
	return errors.Join(problems...)
}
