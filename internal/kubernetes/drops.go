package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/value"
)

// drops are the fields that one body sets and the next does not. An apply removes such a field only
// if nobody else owns it, and even then the server may put it back.
type drops struct {
	shape          shape
	quirks         quirks
	manager        string
	previous, next value.Value
	drifted        value.Object // see record.changedBy
}

func dropsOf(s *subject, previous value.Object) drops {
	return drops{
		shape: s.shape, quirks: s.quirks, manager: s.manager,
		previous: s.body(previous), next: s.body(s.inputs), drifted: s.changedBy,
	}
}

// leftover is a dropped field that an object still has, with the same value.
type leftover struct{ inputPath, livePath value.Path }

func (d drops) leftIn(object value.Value) []leftover {
	return leftovers(place{shape: d.shape}, d.previous, d.next, object)
}

func (d drops) any() bool { return len(d.leftIn(d.previous)) > 0 }

func leftovers(at place, previous, next, live value.Value) (found []leftover) {
	switch {
	case live.IsNull() || next.IsUnknown() || at.shape.same(previous, next):
	case len(previous.Fields()) > 0:
		for _, key := range previous.Fields().Keys() {
			step := value.Key(key)
			found = append(found, leftovers(at.child(previous, step, step), previous.Get(key), next.Get(key), live.Get(key))...)
		}
	case len(previous.Items()) > 0:
		for i, item := range previous.Items() {
			inNext, inLive := counterpart(at.shape, previous, i, next), counterpart(at.shape, previous, i, live)
			inside := at.child(previous, value.Index(i), inLive)
			found = append(found, leftovers(inside, item, next.At(value.Path{inNext}), live.At(value.Path{inLive}))...)
		}
	case next.IsNull() && at.shape.same(previous, live):
		found = append(found, leftover{slices.Clone(at.inputPath), slices.Clone(at.livePath)})
	}
	return found
}

func (d drops) includes(field managed.Field) bool {
	return managed.In(field, d.previous) && !managed.In(field, d.next)
}

// takes reports whether a dropped field goes although a claim on it is another's. Kubectl only records
// that someone once ran a command, so its claim ends. But dropping a field that has been changed is
// the way to give it up.
func (d drops) takes(claim managed.Claim) bool {
	if !strings.HasPrefix(claim.Manager, "kubectl") || claim.Subresource != "" || !d.includes(claim.Field) {
		return false
	}
	if !claim.Leaf && claim.Field[len(claim.Field)-1].Key == nil { // a map may have other keys
		return false
	}
	path, _ := managed.Locate(claim.Field, d.previous)
	if d.quirks.encoded != "" && path.Top() == d.quirks.encoded {
		if plain := value.Keys(d.quirks.plainText).Append(path[1:]...); !d.drifted[plain.String()].IsNull() {
			return false
		}
	}
	return d.drifted[path.String()].IsNull()
}

// claim makes ours what the next apply must remove.
func (d drops) claim(ledger *managed.Ledger, ours managed.Owner) {
	for _, claim := range ledger.Claims() {
		if d.takes(claim) {
			ledger.Revoke(claim)
			ledger.Grant(ours, claim.Field)
		}
	}
}

// staying words the dropped fields that other managers keep in live.
func (d drops) staying(live value.Value, ends func(managed.Claim) bool, name func(manager string) string) (warnings []string) {
	const format = "%s leaves the program but stays in the cluster, since %s sets it"
	ledger, err := managed.Read(live)
	if err != nil {
		return nil // the update reports it
	}
	for _, claim := range ledger.Claims() {
		if claim.Manager == d.manager || !claim.Leaf || !d.includes(claim.Field) || d.takes(claim) || ends(claim) {
			continue
		}
		if path, _ := managed.Locate(claim.Field, d.previous); !d.previous.At(path[:len(path)-1]).IsSecret() {
			warnings = append(warnings, fmt.Sprintf(format, path, name(claim.Manager)))
		}
	}
	return warnings
}

// checkDrops fails if the server has kept a dropped field that a new object would not have. It puts
// such fields back in the inputs, so that the next plan shows them again.
func checkDrops(ctx context.Context, s *subject, previous value.Object, live value.Value) error {
	if s.patch {
		return nil
	}
	d, holders := dropsOf(s, previous), managed.HoldersOf(live)
	kept := slices.DeleteFunc(d.leftIn(live), func(l leftover) bool {
		return holders.At(live, l.livePath).Other(s.manager) != "" || len(s.quirks.assigned) > 0 && within(s.quirks.assigned, l.inputPath)
	})
	if len(kept) == 0 {
		return nil
	}
	sample, made := sampleOf(ctx, s)
	if !made { // most likely they are defaults
		return nil
	}
	defaults := map[string]bool{}
	for _, l := range d.leftIn(sample) {
		defaults[l.inputPath.String()] = true
	}
	var problems []error
	for _, l := range kept {
		if defaults[l.inputPath.String()] {
			continue
		}
		s.inputs = s.inputs.With(l.inputPath[:1], previous[l.inputPath.Top()])
		problems = append(problems, &diag.Error{
			Field: l.inputPath.String(),
			Cause: errors.New("the API server accepted the field's removal but kept its value"),
			Next:  "set the field in the program, to the value that you want or the one that it has",
		})
	}
	return errors.Join(problems...)
}

// sampleOf returns what the server would make of the inputs as a new object.
func sampleOf(ctx context.Context, s *subject) (sample value.Value, made bool) {
	reply, err := s.write(ctx, kubeapi.Request{
		Method: http.MethodPost, Path: s.addr.collection(), ContentType: kubeapi.JSON,
		Body:  s.body(s.inputs).With(metaPath("name"), value.String(autoName(s.addr.name, "sample"))),
		Query: url.Values{"dryRun": {"All"}, "fieldManager": {s.manager}},
	})
	return reply.Object, err == nil
}
