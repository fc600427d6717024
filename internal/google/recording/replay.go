package recording

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed rules
var rules embed.FS

// Result says what a replay covered, as far as it got.
type Result struct {
	Module, Type string // of the subject
	Updates      int
	Deleted      bool
}

// Replay runs the provider against a log, whose file has the given base name. The
// error lists the differences of the first step that has any.
func Replay(ctx context.Context, file, log string) (Result, error) {
	exchanges, err := parse(log)
	if err != nil {
		return Result{}, err
	}
	subject, err := findSubject(file, exchanges)
	if err != nil {
		return Result{}, err
	}
	r := replay{Result: Result{Module: subject.api.Module(), Type: subject.resource.Name}}
	r.urn = urn.New("dev", "recording", "", subject.api.Token(r.Type), "subject")
	r.story, err = subject.tell()
	if err != nil {
		return r.Result, err
	}
	r.cloud, err = google.New(google.Options{
		Schemas: catalog.Source(), Transport: &r.server, Sleep: func(ctx context.Context, _ time.Duration) error { return ctx.Err() },
		QuirksDir: "rules", QuirksFS: rules,
		Getenv: func(name string) string {
			return map[string]string{"GOOGLE_PROJECT": projectID, "GOOGLE_OAUTH_ACCESS_TOKEN": "recorded"}[name]
		},
	})(ctx, provider.Config{})
	if err == nil {
		err = r.run(ctx)
	}
	return r.Result, err
}

// replay plays the engine's part.
type replay struct {
	server
	Result
	cloud provider.Provider
	urn   urn.URN
	state *provider.Object
}

type silent struct{}

func (silent) Note(value.Object)                        {}
func (silent) Save(context.Context, value.Object) error { return nil }
func (silent) Status(string)                            {}

func (r *replay) run(ctx context.Context) error {
	if err := r.create(ctx); err != nil {
		return fmt.Errorf("create: %w", err)
	}
	done := slices.Index(r.rounds, r.reached)
	if err := errors.Join(r.noDrift(ctx, r.reached), r.imports(ctx, func(value.Path) bool { return true })); err != nil {
		return fmt.Errorf("read: %w", err)
	}
	for i, round := range r.rounds[done+1:] {
		if err := r.update(ctx, round); err != nil {
			return fmt.Errorf("update %d: %w", i+1, err)
		}
	}
	if err := r.remove(ctx); err != nil {
		return fmt.Errorf("delete: %w", err)
	}
	return nil
}

// outcome prefers what the server noticed to the error that it caused.
func (r *replay) outcome(err error) error {
	if r.complaints != nil {
		return r.complaints[0]
	}
	return err
}

func (r *replay) check(ctx context.Context, inputs value.Object) (provider.Object, error) {
	checked, err := r.cloud.Check(ctx, provider.CheckRequest{URN: r.urn, Inputs: inputs, Old: r.state, Suffix: "0a1b2c3"})
	return checked.Object, err
}

func (r *replay) mutation(wanted *provider.Object) provider.Mutation {
	return provider.Mutation{URN: r.urn, Old: r.state, New: wanted, RequestID: uuid.NewString(), Tracker: silent{}}
}

func (r *replay) create(ctx context.Context) error {
	wanted, err := r.check(ctx, r.inputs)
	if err != nil {
		return err
	}
	r.read = r.absent
	r.expect(0, r.rounds...)
	object, err := r.cloud.Create(ctx, r.mutation(&wanted))
	if err := r.outcome(err); err != nil {
		return err
	}
	r.state = &object
	problems := []error{r.compareCreate(r.calls[0])}
	for _, c := range r.calls[1:] {
		if !r.subject.isGeneral(c.method) {
			problems = append(problems, r.compareSetter(c))
		}
	}
	return errors.Join(problems...)
}

// plan returns what it takes to go from an object to inputs.
func (r *replay) plan(ctx context.Context, from provider.Object, inputs value.Object) (provider.Object, []provider.Change, error) {
	wanted, err := r.check(ctx, inputs)
	if err != nil {
		return wanted, nil, err
	}
	diff, err := r.cloud.Plan(ctx, provider.PlanRequest{URN: r.urn, Old: &from, New: &wanted, Effort: provider.ChangesOnly})
	return wanted, diff.Changes, err
}

// noDrift checks that the plan is empty after each read of a round.
func (r *replay) noDrift(ctx context.Context, after *round) error {
	for _, r.read = range after.reads {
		live, err := r.cloud.Read(ctx, provider.Stored{URN: r.urn, Object: *r.state})
		if err != nil || live == nil {
			return r.outcome(errors.Join(errors.New("the provider does not find it"), err))
		}
		_, changes, err := r.plan(ctx, *live, r.inputs)
		for _, change := range changes {
			err = errors.Join(err, fmt.Errorf("%s has drifted from %s to %s", change.Path, change.New, change.Old))
		}
		r.state = live
		if err != nil {
			return err
		}
	}
	return nil
}

// imports checks the inputs against the read itself, as an import must, with no earlier read to go by.
func (r *replay) imports(ctx context.Context, checked func(value.Path) bool) error {
	like, err := r.check(ctx, r.inputs)
	if err != nil {
		return err
	}
	found, err := r.cloud.Lookup(ctx, provider.LookupRequest{URN: r.urn, ID: r.state.ID, Like: &like})
	if err != nil || found == nil {
		return r.outcome(errors.Join(fmt.Errorf("an import does not find %s", r.state.ID), err))
	}
	for _, change := range value.Diff(found.Inputs.Value(), like.Inputs.Value()) {
		if checked(change.Path) && !change.New.IsNull() && !r.subject.isAddress(change.Path) &&
			!scrubbedAway(like.Inputs[change.Path.Top()], found.Inputs[change.Path.Top()]) &&
			!scrubbedAway(change.New, change.Old) {
			err = errors.Join(err, fmt.Errorf("%s was sent as %s, and reads as %s", change.Path, change.New, change.Old))
		}
	}
	return err
}

func (r *replay) update(ctx context.Context, next *round) error {
	before := r.read
	rev := r.subject.revise(r.inputs, before.reply, next)
	wanted, changes, err := r.plan(ctx, *r.state, rev.inputs)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(changes, func(c provider.Change) bool { return c.Replace }); i >= 0 {
		return fmt.Errorf("the provider replaces for %s, which the log changes with %s", changes[i].Path, next.writes)
	}
	r.inputs = rev.inputs
	if changes == nil {
		r.state.Inputs = wanted.Inputs
		return r.noDrift(ctx, next)
	}
	// The log has no read between a round's writes. A rehearsal tells how many calls
	// the provider makes, so that the round's outcome shows after the last.
	r.expect(math.MaxInt, next)
	_, _ = r.cloud.Update(ctx, r.mutation(&wanted)) // it fails, since nothing changes
	r.expect(len(r.calls)-1, next)
	object, err := r.cloud.Update(ctx, r.mutation(&wanted))
	if err := r.outcome(err); err != nil {
		return err
	}
	if r.calls == nil {
		return fmt.Errorf("the provider sent nothing, but the log has %s", next.writes)
	}
	r.state = &object
	r.Updates++
	rev.changed = slices.DeleteFunc(rev.changed, func(path value.Path) bool {
		return !slices.ContainsFunc(changes, func(c provider.Change) bool { return c.Path.Overlaps(path) }) && !rev.differs(path)
	})
	return errors.Join(r.compareUpdate(r.calls, rev), r.noDrift(ctx, next), r.shows(ctx, rev))
}

// shows checks that the read after an update has the changed scalars as they were sent.
func (r *replay) shows(ctx context.Context, rev *revision) error {
	return r.imports(ctx, func(path value.Path) bool {
		return rev.inputs.At(path).Text() != "" && slices.ContainsFunc(rev.changed, func(p value.Path) bool { return slices.Equal(p, path) })
	})
}

func (r *replay) remove(ctx context.Context) error {
	if r.delete == nil {
		return nil
	}
	r.expect(0, r.delete)
	if err := r.outcome(r.cloud.Delete(ctx, r.mutation(nil))); err != nil {
		return err
	}
	r.Deleted = r.calls != nil
	if !r.Deleted {
		return fmt.Errorf("the provider sent nothing, but the log has %s", r.delete.writes)
	}
	return nil
}
