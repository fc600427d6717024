package kubernetes

import (
	"context"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Diff implements provider.Provider. It asks the server, by a dry run, whether the
// changes can be made in place.
func (p *Provider) Diff(ctx context.Context, request provider.DiffRequest) (provider.Diff, error) {
	old, s := p.describe(request.URN, request.Old), p.describe(request.URN, request.New)
	s.learnShape(ctx)
	diff := provider.Diff{Changes: append(s.moves(old), s.removalChanges(old, request.Old.Outputs.Value())...)}
	diff.Changes = append(diff.Changes, s.rerun(request.Old.Outputs.Value())...)
	for _, change := range value.Diff(s.essence(s.respelled(old.inputs.Value())), s.essence(s.inputs.Value())) {
		if !s.shape.at(change.Path).same(change.Old, change.New) {
			diff.Changes = append(diff.Changes, provider.Change{Change: change, Replace: s.relocates(old, change), Note: old.driftNote(change.Path)})
		}
	}
	for _, path := range old.changedBy.Keys() {
		if manager := old.changedBy[path].Text(); old.isPatch(manager) {
			diff.Warnings = append(diff.Warnings, fmt.Sprintf("%s is overridden by %s", path, old.ownerName(manager)))
		}
	}
	if len(diff.Changes) > 0 && holdingOf(s.addr.group(), s.addr.kind) == holdsTemplated {
		diff.Destroys = scaledAway(request.Old.Outputs, old.record, old.inputs, s.inputs)
	}
	if len(diff.Changes) == 0 || s.patch {
		return diff, nil
	}
	if slices.ContainsFunc(diff.Changes, func(c provider.Change) bool { return c.Note != "" && !c.New.IsNull() }) {
		diff.Warnings = append(diff.Warnings, "`up` takes back the fields that others changed; to give one up, name it in IgnoreChanges or remove it from the program")
	}
	if !replaces(diff.Changes) {
		s.markImmutable(ctx, old, request.Old.Outputs, diff.Changes)
	}
	p.neighbours.with(s.addr.identity(), func(o *sharedObject) { o.changing, o.replaced = true, replaces(diff.Changes) })
	if replaces(diff.Changes) { // nothing is scaled, and Loss judges the deletion
		diff.Destroys = ""
	} else {
		diff.Warnings = append(diff.Warnings, staying(ctx, s, old)...)
	}
	if !old.patch && old.quirks.atStake != "" && replaces(diff.Changes) {
		diff.Warnings = append(diff.Warnings, fmt.Sprintf("replacing %s deletes %s", old.addr, old.quirks.atStake))
	}
	return diff, nil
}

// essence returns inputs with their marks, and without what says nothing.
func (s *subject) essence(inputs value.Value) value.Value {
	for _, path := range append([]value.Path{metaPath("labels"), metaPath("annotations")}, s.quirks.voidIfZero...) {
		if field := inputs.At(path); !field.IsNull() && field.IsZero() {
			inputs = inputs.With(path, value.Value{})
		}
	}
	return s.marked(inputs)
}

func replaces(changes []provider.Change) bool {
	return slices.ContainsFunc(changes, func(c provider.Change) bool { return c.Replace })
}

// moves returns the differences that show in no input.
func (s *subject) moves(old *subject) []provider.Change {
	var changes []provider.Change
	add := func(name string, from, to value.Value) {
		if !value.Equal(from, to) {
			changes = append(changes, provider.Change{Change: value.Change{Path: value.Keys(name), Old: from, New: to}, Replace: true})
		}
	}
	if s.cluster != "" && old.cluster != "" {
		add("cluster", value.String(old.cluster), value.String(s.cluster))
	}
	add("patch", value.Bool(old.patch), value.Bool(s.patch))
	return changes
}

// rerun replaces a run that has not succeeded, if the resource asks for that.
func (s *subject) rerun(live value.Value) []provider.Change {
	if !s.quirks.runsOnce || s.patch || s.provider.opts.Sandbox != nil || !enabled(directive(s.inputs, replaceUnreadyDirective)) {
		return nil
	}
	verdict := s.quirks.ready(live)
	if verdict.Ready() {
		return nil
	}
	change := value.Change{Path: value.Keys("status"), Old: value.String(verdict.Reason), New: value.String("run again")}
	return []provider.Change{{Change: change, Replace: true, Note: replaceUnreadyDirective + " is set"}}
}

// relocates reports whether a change makes this another object, or another patch.
func (s *subject) relocates(old *subject, change value.Change) bool {
	for _, path := range []value.Path{value.Keys("kind"), metaPath("name"), metaPath("namespace")} {
		if change.Path.Covers(path) && !value.Equal(old.inputs.At(path), s.inputs.At(path)) {
			return true
		}
	}
	return change.Path.Top() == "apiVersion" && old.addr.group() != s.addr.group() ||
		s.patch && change.Path.Covers(annotationPath(managerDirective)) && old.manager != s.manager
}

func (s *subject) driftNote(path value.Path) string {
	for _, text := range s.changedBy.Keys() {
		if drifted, err := value.ParsePath(text); err == nil && drifted.Overlaps(path) {
			return "changed by " + s.ownerName(s.changedBy[text].Text())
		}
	}
	return ""
}

// markImmutable sets Replace where the server or the rules of the kind say that
// the field cannot change. If the server accepts the update, none can be meant.
func (s *subject) markImmutable(ctx context.Context, old *subject, live value.Object, changes []provider.Change) {
	patterns, accepted := s.quirks.immutable, false
	if live["immutable"].Bool() {
		patterns = slices.Concat(patterns, s.quirks.sealed)
	}
	if !s.quirks.exhaustive && !s.provider.offline() && !s.inputs.Value().HasUnknown() {
		switch answer, err := s.tryUpdate(ctx, old); {
		case err != nil:
			patterns = slices.Concat(patterns, kubeapi.Status(err).Immutable())
		case s.quirks.stuck != nil:
			patterns, accepted = s.quirks.stuck(s.inputs.Value(), answer), true
		default:
			return
		}
	}
	for i, change := range changes {
		if s.shape.at(change.Path).same(change.New, live.At(change.Path)) {
			continue // the program now states what was a default
		}
		changes[i].Replace = !accepted && s.shape.immutableAt(change.Path) || slices.ContainsFunc(patterns, func(pattern string) bool {
			path, err := value.ParsePath(pattern)
			return err == nil && change.Path.Overlaps(path) && !s.shape.at(path).same(old.inputs.At(path), s.inputs.At(path))
		})
	}
}

func (s *subject) tryUpdate(ctx context.Context, old *subject) (answer value.Value, err error) {
	if s.client, err = s.provider.Client(ctx); err != nil {
		return value.Value{}, err
	}
	s.continues(old)
	body := accountFieldsOf(s.quirks).spelledOut(old.inputs.Value(), s.body(s.inputs))
	reply, err := s.apply(ctx, withUID(body, s.uid), applyOptions{force: true, dryRun: true})
	return reply.Object, err
}

// staying warns of the fields that the program drops and other managers keep.
func staying(ctx context.Context, s, old *subject) []string {
	s.continues(old)
	d := dropsOf(s, old.inputs)
	if s.provider.offline() || !d.any() {
		return nil
	}
	client, err := s.provider.Client(ctx)
	if err != nil {
		return nil // the update reports it
	}
	live, _ := fetch(ctx, client, old.addr)
	ends := func(claim managed.Claim) bool { return s.takesOver(claim, d.previous) || s.lapsed(claim) }
	return d.staying(live, ends, s.ownerName)
}

// continues carries over what only the stored object knows.
func (s *subject) continues(old *subject) {
	s.uid, s.creation, s.adopted, s.earlier = old.uid, old.creation, old.adopted, old.earlier
	s.removed, s.madeTarget, s.baseline, s.changedBy = old.removed, old.madeTarget, old.baseline, old.changedBy
	if old.manager != s.manager {
		s.formerManager = old.manager
	}
}
