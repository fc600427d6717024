package tofu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// The fields of a write's progress, beside those of package plugin.
const (
	// releaseField and schemaField give the versions that the reply is in.
	releaseField = "release"
	schemaField  = "schema"
	// freeField holds the locator of a create's object, if nothing was there just before.
	freeField = "free"
)

// Prepare implements provider.Preparer.
func (h *hosted) Prepare(m provider.Mutation) value.Object {
	k, err := h.resource(m.URN.Type())
	if err != nil {
		return nil // the write reports it
	}
	mayEcho := h.inputsOf(k, m).Value().HasSecret() // an error may quote a write-only value
	progress := h.plugin.Prepare(mayEcho || replyIsSecret(k, m))
	progress[releaseField] = value.String(h.opts.Version)
	progress[schemaField] = value.String(strconv.FormatInt(k.schema.Version, 10))
	return progress
}

// Release implements provider.Preparer.
func (h *hosted) Release(open []value.Object) { h.plugin.Release(open) }

// replyIsSecret reports whether the state in a mutation's reply may hold a secret.
func replyIsSecret(k *kind, m provider.Mutation) bool {
	hasSecret := func(o *provider.Object) bool {
		return o != nil && (o.Inputs.Value().HasSecret() || o.Outputs.Value().HasSecret() || recordOf(o).HasSecretOutputs())
	}
	return hasSecret(m.Old) || hasSecret(m.New) || computesSecret(k.body, map[*model.Body]bool{})
}

// computesSecret passes over the bodies that it has seen, since a type may share one thousands of times.
func computesSecret(body *model.Body, seen map[*model.Body]bool) bool {
	if body == nil || seen[body] {
		return false
	}
	seen[body] = true
	return slices.ContainsFunc(body.Fields, func(f *model.Field) bool { return f.Sensitive && f.Computed || computesSecret(f.Body, seen) })
}

// keep stores what Recover will need as the progress, and returns the context for the mutation's Apply.
func (h *hosted) keep(ctx context.Context, k *kind, m *provider.Mutation, change protocol.Change) (context.Context, error) {
	unsaved := len(m.Progress) == 0 // only the engine calls Prepare
	if unsaved {
		m.Progress = h.Prepare(*m)
	}
	if m.Old == nil {
		if at := locate(k, change.Next.State, h.opts.ImportID); !at.IsNull() && h.isFree(ctx, k, at) {
			m.Progress, unsaved = maps.Clone(m.Progress), true
			m.Progress[freeField] = at
		}
	}
	if unsaved {
		if err := m.Tracker.Save(ctx, m.Progress); err != nil {
			return nil, err
		}
	}
	return h.plugin.Keep(ctx, *m)
}

// Recover implements provider.Provider. It never sends the write again, since the protocol has no request id.
func (h *hosted) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	k, err := h.resource(m.URN.Type())
	if err != nil {
		return nil, err
	}
	fate, reply, err := h.plugin.Await(ctx, m)
	if err != nil {
		return nil, err
	}
	switch fate {
	case plugin.NeverSent:
		return m.Old, nil
	case plugin.Replied:
		object, err := h.settleStored(k, m, reply)
		if !errors.Is(err, errUnreadable) {
			return object, h.withUnreported(ctx, k, m, err)
		}
	}
	if m.Old == nil {
		return h.recoverByImport(ctx, k, m, fate.Why())
	}
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	return h.Read(ctx, provider.Stored{URN: m.URN, Object: *m.Old})
}

var errUnreadable = errors.New("the stored reply does not tell the outcome")

// settleStored returns what the interrupted run would have made of its reply, or errUnreadable.
func (h *hosted) settleStored(k *kind, m provider.Mutation, reply []byte) (*provider.Object, error) {
	if m.Progress[schemaField].Text() == strconv.FormatInt(k.schema.Version, 10) {
		result, err := protocol.ParseApplied(k.schema, reply)
		object, err := h.settle(k, m, result, err)
		if _, failed := errors.AsType[*provider.Failure](err); err == nil || failed {
			h.noteRecovered(m, object)
			return object, err
		}
	}
	if release := m.Progress[releaseField].Text(); release != h.opts.Version && m.Old == nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("version %s of the provider %s made it, and version %s cannot read that reply",
				release, h.opts.Source, h.opts.Version),
			Next: fmt.Sprintf("go back to version %s for one run, or give the object's id to `purlin state resolve`", release),
		}
	}
	return nil, errUnreadable
}

// noteRecovered counts a recovered create among this run's, for Delete.
func (h *hosted) noteRecovered(m provider.Mutation, object *provider.Object) {
	if m.Old == nil && object != nil {
		h.memory.created.add(provider.Stored{URN: m.URN, Object: *object})
	}
}

// recoverByImport settles a create with no reply. It claims an object only if its id was free before, and it is as the create asked.
func (h *hosted) recoverByImport(ctx context.Context, k *kind, m provider.Mutation, why string) (*provider.Object, error) {
	at := m.Progress[freeField]
	if at.IsNull() {
		return nil, &provider.AmbiguousError{Why: why}
	}
	object, err := h.lookup(ctx, provider.LookupRequest{URN: m.URN, ID: at.Text(), Like: m.New}, identityAt(k, at))
	if err != nil || object == nil {
		return nil, err // even if the lost create lands yet, its id allows no second object
	}
	// Many services give a secret back as a hash.
	telling := func(c value.Change) bool { return !c.Old.HasSecret() }
	if slices.ContainsFunc(value.Diff(m.New.Inputs.Value(), object.Inputs.Value()), telling) {
		return nil, &provider.AmbiguousError{Candidates: []string{cmp.Or(at.Text(), object.ID)}}
	}
	h.noteRecovered(m, object)
	return object, nil
}
