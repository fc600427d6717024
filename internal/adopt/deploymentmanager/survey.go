package deploymentmanager

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// member is a resource of the deployment, with its object unless it has an obstacle.
type member struct {
	resource
	target
	shape             shape
	urn               urn.URN
	object            provider.Object
	unknownProperties []string // the properties that its type has no argument for
	// managed is set if the stack has the object already, and duplicate if an earlier member does.
	managed, duplicate bool
}

// survey reads the object of each resource. It fails if Google does not answer.
func (a *Adoption) survey(ctx context.Context, resources []resource) error {
	all := make([]*member, len(resources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(engine.DefaultParallel)
	for i, r := range resources {
		m := &member{resource: r}
		all[i] = m
		if m.obstacle == nil {
			m.target, m.obstacle = locate(r.kind, r.url)
		}
		if m.obstacle == nil {
			m.urn = urn.New(a.w.Stack.Name, a.w.Stack.Project, "", m.token, m.name)
			group.Go(func() error { return diag.About(m.urn, "", a.read(ctx, m)) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, m := range all {
		if m.obstacle == nil {
			a.members = append(a.members, m)
		} else {
			a.Unmapped = append(a.Unmapped, Unmapped{Name: m.name, Type: m.kind, Reason: m.obstacle.Error()})
		}
	}
	traceSecrets(all)
	return nil
}

// read gives a member the inputs that its config sets, with the values that are live.
// So the code is as short as the config, and has what no read shows.
func (a *Adoption) read(ctx context.Context, m *member) error {
	schemas, err := a.w.Schemas()
	if err != nil {
		return err
	}
	if m.shape.api, m.shape.resource, err = schemas.Resource(m.token); err != nil {
		return err
	}
	var declared value.Object
	declared, m.unknownProperties = m.shape.arguments(m.final, m.id)
	if m.shape.resource.Args.Find("project") != nil && declared["project"].IsNull() && !strings.HasPrefix(m.id, "projects/") {
		declared["project"] = value.String(a.client.project)
	}
	object, err := a.google.Lookup(ctx, provider.LookupRequest{URN: m.urn, ID: m.id, Like: &provider.Object{Inputs: declared}})
	if err != nil {
		return err
	}
	if object == nil {
		m.obstacle = fmt.Errorf("its object %s no longer exists", m.id)
		return nil
	}
	m.object = *object
	return a.complete(ctx, m)
}

// complete adds the live value of each required argument that the config leaves out. If
// a property was not understood it adds them all, so that no setting is lost.
func (a *Adoption) complete(ctx context.Context, m *member) error {
	wanted := slices.DeleteFunc(slices.Clone(m.shape.resource.Args), func(arg schema.Field) bool {
		needed := arg.Flags.Has(schema.Required) || len(m.unknownProperties) > 0
		return !needed || !m.object.Inputs[arg.Name].IsNull()
	})
	if len(wanted) > 0 {
		whole, err := a.google.Lookup(ctx, provider.LookupRequest{URN: m.urn, ID: m.id})
		if err != nil {
			return err
		}
		if whole == nil {
			return errors.New("it was deleted while it was being read")
		}
		for _, arg := range wanted {
			m.object.Inputs = m.object.Inputs.With(value.Keys(arg.Name), whole.Inputs[arg.Name])
		}
	}
	m.object.Inputs = compose.GuessSecrets(m.object.Inputs)
	return nil
}

// owners returns the resources of a stack by the identity of their objects.
func owners(stored *state.Snapshot) map[string]urn.URN {
	found := map[string]urn.URN{}
	for _, r := range stored.Current() {
		if r.Exists() && r.Object.Identity != "" {
			found[r.Object.Identity] = r.URN
		}
	}
	return found
}
