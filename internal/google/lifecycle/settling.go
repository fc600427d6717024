package lifecycle

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// recentWrites holds the objects of a run that the rest of the cloud may not know of yet, by identity.
type recentWrites struct{ sync.Map }

// recentWrite is such an object.
type recentWrite struct {
	rule  *quirks.Settling
	names []string  // what a refusal that is about it would mention
	end   time.Time // zero if nobody knows when it was written
}

// excuses reports whether the write may be the cause of a refusal.
func (w recentWrite) excuses(e *transport.Error, isDependent bool) bool {
	if !w.end.IsZero() && time.Now().After(w.end) {
		return false
	}
	if w.rule.WritesOnly && e.IsRead() || !model.IsAmong(w.rule.Refusals, e) {
		return false
	}
	if w.rule.Dependents && isDependent {
		return true
	}
	return slices.ContainsFunc(w.names, func(name string) bool { return strings.Contains(e.Call+" "+e.Message, name) })
}

// Patient returns a context in which each call of a mutation waits out the refusals that pass:
// those that its type's rules name, and those that a recent write of the run may have caused.
func (r Route) Patient(ctx context.Context, m provider.Mutation) context.Context {
	r.policies.applying.Store(true)
	if r.kind == nil {
		return ctx
	}
	deletes := m.New == nil
	if deletes {
		r.recent.Delete(m.Old.Identity)
	}
	return transport.WithJudge(ctx, func(e *transport.Error) (passing bool, lasts time.Duration) {
		if model.IsAmong(r.kind.rules().Retry, e) {
			return true, 0
		}
		if deletes && e.Code == http.StatusNotFound { // it is what a delete waits for
			return false, 0
		}
		service := r.kind.serviceOf(m.New)
		for identity, stored := range r.recent.Range {
			write := stored.(recentWrite)
			if write.excuses(e, identity == service || slices.Contains(m.DependsOn, identity.(string))) {
				lasts = max(lasts, write.rule.Within)
			}
		}
		return lasts > 0, lasts
	})
}

// Finish completes the object that a mutation left, if any, and notes a write that has succeeded.
func (r Route) Finish(m provider.Mutation, object *provider.Object, err error) {
	r.NeedService(object)
	if r.kind == nil || err != nil || object == nil {
		return
	}
	var write recentWrite
	if r.kind.resource.Lifecycle.IsIAM() {
		write = recentWrite{rule: r.kind.rules().GrantsSettle, names: grantees(object.Inputs)}
	} else if rule := r.kind.rules().Settles; rule != nil && m.Old == nil {
		write.rule = rule
		if name := object.Outputs[rule.Mention].Text(); name != "" {
			write.names = []string{name}
		}
	}
	if write.rule != nil {
		write.end = time.Now().Add(write.rule.Within)
		r.recent.Store(object.Identity, write)
	}
}

// grantees returns the addresses of the members in an IAM resource's inputs.
func grantees(inputs value.Object) (addresses []string) {
	members := append(texts(inputs["members"]), inputs["member"].Text())
	for _, member := range grantsIn(inputs["bindings"].Items()...) {
		members = append(members, member)
	}
	for _, member := range members {
		if _, address, _ := strings.Cut(member, ":"); strings.Contains(address, "@") {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// declare notes a service that the program enables. An earlier run may have done so a moment ago.
func (rs *recentWrites) declare(identity string, rule *quirks.Settling) {
	if rule != nil {
		rs.LoadOrStore(identity, recentWrite{rule: rule})
	}
}
