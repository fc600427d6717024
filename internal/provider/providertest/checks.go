package providertest

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func replaces(change provider.Change) bool { return change.Replace }

func checkLifeCycle(d *driver) {
	d.write(nil, d.Inputs)
	live := d.live()
	d.expect(live.ID == d.made.ID && live.Identity == d.made.Identity, "Read gives %s for %s", live.ID, d.made.ID)
	destroys := d.plan(live, nil, provider.Thorough).Destroys
	d.expect(d.HoldsData == (destroys != ""), "the delete destroys %q, and HoldsData is %t", destroys, d.HoldsData)
	d.live() // planning the delete must not have made it
	d.delete()
	d.expect(d.InStateOnly || d.Permanent || d.read(live) == nil, "Read finds the object after its deletion")
}

func checkSecondPlan(d *driver) {
	d.write(nil, d.Inputs)
	d.reopen()
	d.expectSettled(d.Inputs)
	drift := value.Diff(d.made.Inputs.Value(), d.live().Inputs.Value())
	d.expect(len(drift) == 0, "Read finds drift where there is none: %v", drift)
}

func checkUpdate(d *driver) {
	d.write(nil, d.Inputs)
	before, changes := d.live(), d.changesTo(d.Updated)
	d.expect(len(changes) > 0 && !slices.ContainsFunc(changes, replaces), "the changes are %v, want an update", changes)
	d.expectSettled(d.Inputs) // planning writes nothing
	d.write(before, d.Updated)
	d.expect(d.made.Identity == before.Identity, "the update changed the identity")
	d.reopen()
	d.expectSettled(d.Updated)
}

func checkDrift(d *driver) {
	d.write(nil, d.Inputs)
	d.must("Drift", d.Drift(*d.made))
	d.reopen()
	d.expect(len(d.changesTo(d.Inputs)) > 0, "the plan misses the drift")
	d.write(d.live(), d.Inputs)
	d.expectSettled(d.Inputs)
}

func checkReplacement(d *driver) {
	d.write(nil, d.Inputs)
	changes := d.changesTo(d.Replaced)
	d.expect(slices.ContainsFunc(changes, replaces), "the changes are %v, want a replacement", changes)
	d.delete()
	d.write(nil, d.Replaced)
	d.expectSettled(d.Replaced)
}

func checkRefusal(d *driver) {
	d.write(nil, d.Inputs)
	live := d.live()
	for _, effort := range []provider.Effort{provider.Thorough, provider.Quick, provider.ChangesOnly} {
		_, err := d.tryPlan(live, d.check(d.Refused, live), effort)
		d.expect(provider.IsNotInPlace(err), "got %v, want a NotInPlaceError", err)
		expectField(d, err)
	}
}

func checkInvalid(d *driver) {
	_, err := d.provider.Check(d.Context(), provider.CheckRequest{URN: d.urn(), Inputs: d.Invalid, Suffix: "0000000"})
	expectField(d, err)
}

func expectField(d *driver, err error) {
	problem, ok := errors.AsType[*diag.Error](err)
	d.expect(ok && problem.Field != "", "got %v, want a diag.Error that names a field", err)
}

// changed returns inputs that differ from the subject's first in its Field.
func (s Subject) changed() value.Object {
	if s.Updated != nil {
		return s.Updated
	}
	return s.Replaced
}

// isSecretAt reports whether the value at a path, or one around it, is marked.
func isSecretAt(tree value.Object, path value.Path) bool {
	for length := range path {
		if tree.At(path[:length+1]).IsSecret() {
			return true
		}
	}
	return false
}

func checkSecrets(d *driver) {
	marked := func(inputs value.Object) value.Object { return inputs.With(d.Field, inputs.At(d.Field).Secret()) }
	d.expect(isSecretAt(d.check(marked(d.Inputs), nil).Inputs, d.Field), "Check drops the mark")
	d.write(nil, marked(d.Inputs))
	d.expect(isSecretAt(d.made.Inputs, d.Field), "Create drops the mark")
	d.expect(isSecretAt(d.live().Inputs, d.Field), "Read drops the mark")
	d.expectSettled(marked(d.Inputs))
	for _, change := range d.changesTo(marked(d.changed())) {
		inClear := !change.Old.HasSecret() || !change.New.HasSecret()
		d.expect(!inClear || !change.Path.Overlaps(d.Field), "the change of %s shows a secret", change.Path)
	}
}

func checkUnknowns(d *driver) {
	inputs := d.Inputs.With(d.Field, value.Unknown())
	next := d.check(inputs, nil)
	d.expect(next.Inputs.Value().HasUnknown(), "Check drops the unknown")
	predicted := d.plan(nil, next, provider.Thorough).Outputs
	object, err := d.provider.Create(d.Context(), d.mutation(nil, d.check(d.Inputs, next), provider.Plan{}))
	d.must("Create", err)
	d.made = &object
	d.must("the plan with an unknown", plan.CheckResult(predicted, object.Outputs))
	overlaps := func(change provider.Change) bool { return change.Path.Overlaps(d.Field) }
	d.expect(slices.ContainsFunc(d.changesTo(inputs), overlaps), "an unknown is planned as no change")
}

// checkRecovery loses the reply to each kind of mutation.
func checkRecovery(d *driver) {
	create := d.write(nil, d.Inputs)
	for range 2 { // Recover may itself be cut short
		found, err := d.recover(create)
		if ambiguous, ok := errors.AsType[*provider.AmbiguousError](err); ok {
			d.expect(slices.Contains(ambiguous.Candidates, d.made.ID), "the candidates %v lack %s", ambiguous.Candidates, d.made.ID)
			continue
		}
		d.must("Recover of a create", err)
		d.expect(found != nil && found.Identity == d.made.Identity, "Recover of a create gives %v, want %s", found, d.made.ID)
	}
	if d.Updated != nil {
		found, err := d.recover(d.write(d.live(), d.Updated))
		d.must("Recover of an update", err)
		d.expect(found != nil, "Recover of an update finds nothing")
		d.made = found
		d.expectSettled(d.Updated)
	}
	found, err := d.recover(d.delete())
	d.must("Recover of a delete", err)
	d.expect(found == nil, "Recover of a delete finds %v", found)
}

func (d *driver) lookup(id string, like *provider.Object) *provider.Object {
	found, err := d.provider.Lookup(d.Context(), provider.LookupRequest{URN: d.urn(), ID: id, Like: like, Suffix: "0000000"})
	d.must("Lookup", err)
	return found
}

func checkLookup(d *driver) {
	made := *d.write(nil, d.Inputs).New
	id := d.made.ID
	for _, like := range []*provider.Object{nil, &made} {
		found := d.lookup(id, like)
		d.expect(found != nil && found.Identity == d.made.Identity, "Lookup gives %v, want %s", found, id)
		changes := d.plan(found, d.check(found.Inputs, found), provider.ChangesOnly).Changes
		d.expect(len(changes) == 0, "the inputs that Lookup gives would change the object: %v", changes)
	}
	d.delete()
	d.reopen()
	d.expect(d.Permanent || d.lookup(id, nil) == nil, "Lookup finds the object after its deletion")
}

func checkBulkRead(d *driver) {
	d.write(nil, d.Inputs)
	stored := slices.Repeat([]provider.Stored{{URN: d.urn(), Object: *d.made}}, 8)
	compare := func(want *provider.Object) {
		d.reopen()
		bulk, ok := d.provider.(provider.BulkReader)
		if !ok {
			return
		}
		results := bulk.ReadAll(d.Context(), stored)
		d.expect(len(results) == len(stored), "ReadAll gives %d results for %d objects", len(results), len(stored))
		for _, result := range results {
			d.must("ReadAll", result.Err)
			d.expect((result.Object == nil) == (want == nil), "ReadAll gives %v, and Read %v", result.Object, want)
			d.expect(want == nil || value.Equal(result.Object.Inputs.Value(), want.Inputs.Value()), "ReadAll gives other inputs than Read")
		}
	}
	compare(d.live())
	d.delete()
	if !d.Permanent {
		compare(nil)
	}
}

func checkList(d *driver) {
	lister, ok := d.provider.(provider.Lister)
	if !ok {
		return
	}
	request := provider.ListRequest{Token: d.Token, Within: d.Within}
	if d.NotListed {
		_, err := lister.List(d.Context(), request)
		d.expect(errors.Is(err, errors.ErrUnsupported), "got %v, want errors.ErrUnsupported", err)
		return
	}
	d.write(nil, d.Inputs)
	want := provider.Listed{ID: d.made.ID, Identity: d.made.Identity}
	listed, err := lister.List(d.Context(), request)
	d.must("List", err)
	d.expect(slices.Contains(listed, want), "List gives %v, which lacks %v", listed, want)
	d.delete()
	listed, err = lister.List(d.Context(), request)
	d.must("List", err)
	d.expect(!slices.Contains(listed, want), "List finds the object after its deletion")
}

func checkReadOnly(d *driver) {
	_, err := d.provider.Check(d.Context(), provider.CheckRequest{URN: d.urn(), Suffix: "0000000"})
	d.expect(err != nil, "Check accepts a type that can only be read")
	found := d.lookup(d.Existing, nil)
	d.expect(found != nil && len(found.Outputs) > 0, "Lookup gives %v for %s", found, d.Existing)
}

func checkInvoke(d *driver) {
	invoker, ok := d.provider.(provider.Invoker)
	d.expect(ok, "the provider is no Invoker")
	outputs, err := invoker.Invoke(d.Context(), d.Invocation)
	d.must("Invoke", err)
	d.must("the answer", plan.CheckResult(d.Answer, outputs))
	_, err = invoker.Invoke(d.Context(), provider.InvokeRequest{Token: d.Invocation.Token + "Nonesuch"})
	d.expect(err != nil, "Invoke accepts a token that names nothing")
}

// checkClose makes sure that closing one run's provider leaves the next one its connection.
func checkClose(d *driver) {
	version := d.provider.Version(d.Token)
	d.reopen()
	d.expect(d.provider.Version(d.Token) == version, "the version differs between two runs")
	if d.Inputs == nil {
		d.lookup(d.Existing, nil)
		return
	}
	d.write(nil, d.Inputs)
	d.reopen()
	d.delete()
}
