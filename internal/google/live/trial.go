package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// stepTimeout bounds each life, and each deletion.
const stepTimeout = 30 * time.Minute

// trial is the life of one type. It plays the engine's part, with its state in memory.
type trial struct {
	cloud provider.Provider
	lives value.Object
	out   io.Writer
	id    string // is in each name

	made    []*resource
	secrets []value.Object // the inputs and outputs that were seen, with their secret marks
}

// resource is something that a trial has begun to create. It is the Tracker of its own mutations.
type resource struct {
	out    io.Writer
	urn    urn.URN
	object *provider.Object
	// unsettled is a create whose outcome is not known.
	unsettled *provider.Mutation
	progress  value.Object
}

func (r *resource) Note(progress value.Object) { r.progress = progress }

func (r *resource) Save(_ context.Context, progress value.Object) error {
	r.Note(progress)
	return nil
}

func (r *resource) Status(text string) { fmt.Fprintf(r.out, "  %s\n", text) }

func (r *resource) mutation(wanted *provider.Object) provider.Mutation {
	return provider.Mutation{URN: r.urn, Old: r.object, New: wanted, RequestID: uuid.NewString(), Tracker: r}
}

func newTrial(cloud provider.Provider, lives value.Object, out io.Writer) *trial {
	return &trial{cloud: cloud, lives: lives, out: out, id: uuid.NewString()[:7]}
}

// live creates and updates an object of a type. After each, the plan must be empty.
func (t *trial) live(ctx context.Context, token string) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	r, inputs, err := t.create(ctx, token)
	if err != nil {
		return err
	}
	if err := t.wantNoChanges(ctx, r, inputs); err != nil {
		return fmt.Errorf("after the create: %w", err)
	}
	maps.Copy(inputs, t.lives[token].Get("update").Fields())
	wanted, changes, err := t.plan(ctx, r, inputs)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(changes, func(c provider.Change) bool { return c.Replace }) {
		return errors.New("the update is planned as a replacement")
	}
	fmt.Fprintln(t.out, "updating", r.object.ID)
	updated, err := t.cloud.Update(ctx, r.mutation(&wanted))
	if err != nil {
		return err
	}
	t.keep(r, &updated)
	if err := t.wantNoChanges(ctx, r, inputs); err != nil {
		return fmt.Errorf("after the update: %w", err)
	}
	return nil
}

// create makes an object, after the one that it needs.
func (t *trial) create(ctx context.Context, token string) (*resource, value.Object, error) {
	needed := ""
	if needs := t.lives[token].Get("needs").Text(); needs != "" {
		other, _, err := t.create(ctx, needs)
		if err != nil {
			return nil, nil, err
		}
		needed = other.object.Outputs["name"].Text()
	}
	filled := strings.NewReplacer("$needs", needed, "$id", t.id).Replace(string(t.lives[token].Get("create").JSON()))
	inputs, err := value.ParseJSON([]byte(filled))
	if err != nil {
		return nil, nil, err
	}
	r := &resource{out: t.out, urn: urn.New("live", "live", "", schema.Google+":"+token, "purlin-live")}
	checked, err := t.cloud.Check(ctx, provider.CheckRequest{URN: r.urn, Inputs: inputs.Fields(), Suffix: t.id})
	if err != nil {
		return nil, nil, err
	}
	fmt.Fprintln(t.out, "creating", checked.Identity)
	t.made, t.secrets = append(t.made, r), append(t.secrets, checked.Inputs)
	m := r.mutation(&checked.Object)
	object, err := t.cloud.Create(ctx, m)
	if failure, known := errors.AsType[*provider.Failure](err); known {
		t.keep(r, failure.Left)
	} else if err != nil {
		r.unsettled = &m
	} else {
		t.keep(r, &object)
	}
	return r, inputs.Fields().Clone(), err
}

func (t *trial) keep(r *resource, object *provider.Object) {
	if object != nil {
		r.object, t.secrets = object, append(t.secrets, object.Inputs, object.Outputs)
	}
}

func (t *trial) plan(ctx context.Context, r *resource, inputs value.Object) (provider.Object, []provider.Change, error) {
	checked, err := t.cloud.Check(ctx, provider.CheckRequest{URN: r.urn, Inputs: inputs, Old: r.object, Suffix: t.id})
	if err != nil {
		return provider.Object{}, nil, err
	}
	t.secrets = append(t.secrets, checked.Inputs)
	plan, err := t.cloud.Plan(ctx, provider.PlanRequest{URN: r.urn, Old: r.object, New: &checked.Object, Effort: provider.ChangesOnly})
	return checked.Object, plan.Changes, err
}

func (t *trial) wantNoChanges(ctx context.Context, r *resource, inputs value.Object) error {
	read, err := t.cloud.Read(ctx, provider.Stored{URN: r.urn, Object: *r.object})
	if err != nil {
		return err
	}
	if read == nil {
		return errors.New("a read does not find it")
	}
	t.keep(r, read)
	_, changes, err := t.plan(ctx, r, inputs)
	for _, change := range changes {
		err = errors.Join(err, fmt.Errorf("the plan is not empty: %s would change", change.Path))
	}
	return err
}

// cleanUp deletes what the trial made, the latest first. The end of the context does not stop it.
func (t *trial) cleanUp(ctx context.Context) error {
	var problems []error
	for _, r := range slices.Backward(t.made) {
		if err := t.remove(context.WithoutCancel(ctx), r); err != nil {
			problems = append(problems, &diag.Error{
				Cause: fmt.Errorf("the %s with %s in its name may be left: %w", r.urn.Type(), t.id, err), Next: "delete it by hand",
			})
		}
	}
	return errors.Join(problems...)
}

func (t *trial) remove(ctx context.Context, r *resource) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if r.unsettled != nil {
		r.unsettled.Progress = r.progress
		object, err := t.cloud.Recover(ctx, *r.unsettled)
		if failure, known := errors.AsType[*provider.Failure](err); known {
			object = failure.Left
		} else if err != nil {
			return err
		}
		t.keep(r, object)
	}
	if r.object == nil {
		return nil
	}
	fmt.Fprintln(t.out, "deleting", r.object.ID)
	return t.cloud.Delete(ctx, r.mutation(nil))
}

// isAbout reports whether a read's URL is of something that the trial made or began. Others, such as lists, show what is not ours.
func (t *trial) isAbout(url string) bool {
	isNamed := func(r *resource) bool { return r.object != nil && strings.Contains(url, "/"+path.Base(r.object.ID)) }
	return strings.Contains(url, t.id) || strings.Contains(url, "/operations/") || slices.ContainsFunc(t.made, isNamed)
}
