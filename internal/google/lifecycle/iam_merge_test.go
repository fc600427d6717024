package lifecycle_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider"
)

func (w *world) calls() int { return len(w.google.Requests()) }

// distant gives each call some latency, in which others can queue up.
type distant struct{ http.RoundTripper }

func (d distant) RoundTrip(r *http.Request) (*http.Response, error) {
	time.Sleep(20 * time.Millisecond)
	return d.RoundTripper.RoundTrip(r)
}

func newDistantWorld(t *testing.T) *world {
	w := newParents(t)
	if w.options.Transport == nil {
		w.options.Transport = http.DefaultTransport
	}
	w.options.Transport = distant{w.options.Transport}
	w.restart()
	return w
}

func (w *world) grants(token, target string, from, to int) (all []provider.Mutation) {
	for i := from; i < to; i++ {
		inputs := fmt.Sprintf(`{"name":%q,"role":"roles/r%d","member":"user:u%d@example.com"}`, target, i%7, i)
		all = append(all, w.declare(token, fmt.Sprint(i), inputs))
	}
	return all
}

// together runs creates and deletes at once.
func (w *world) together(ctx context.Context, all []provider.Mutation) ([]provider.Stored, []error) {
	stored, errs := make([]provider.Stored, len(all)), make([]error, len(all))
	var steps sync.WaitGroup
	for i, m := range all {
		steps.Go(func() {
			if stored[i].URN = m.URN; m.New == nil {
				errs[i] = w.Delete(ctx, m)
			} else {
				stored[i].Object, errs[i] = w.Create(ctx, m)
			}
		})
	}
	steps.Wait()
	return stored, errs
}

func (w *world) applyAll(all []provider.Mutation) []provider.Stored {
	w.t.Helper()
	stored, errs := w.together(w.t.Context(), all)
	for _, err := range errs {
		w.must(err)
	}
	return stored
}

// nextRun begins a run that has the objects in state, and returns their deletes.
func (w *world) nextRun(stored []provider.Stored) (deletes []provider.Mutation) {
	w.restart()
	w.google.ClearRequests()
	for _, s := range stored {
		w.Provider.(provider.StateObserver).ObserveStored(s)
		deletes = append(deletes, provider.Mutation{URN: s.URN, Old: &s.Object, Tracker: new(tracker)})
	}
	return deletes
}

func (w *world) existing(stored []provider.Stored) (count int) {
	w.t.Helper()
	for _, result := range w.Provider.(provider.BulkReader).ReadAll(w.t.Context(), stored) {
		if w.must(result.Err); result.Object != nil {
			count++
		}
	}
	return count
}

func TestGrantsShareTheirCalls(t *testing.T) {
	for token, target := range map[string]string{member: "acme", "storage/v1:BucketIamMember": "site", "bigquery/v2:DatasetIamMember": "d"} {
		w := newDistantWorld(t)
		w.ask("POST", "/bigquery.googleapis.com/bigquery/v2/projects/acme/datasets", `{"datasetReference":{"datasetId":"d"}}`)
		w.nextRun(nil)
		creates := w.grants(token, target, 0, 100)
		for _, m := range creates {
			_, err := w.Plan(t.Context(), provider.PlanRequest{URN: m.URN, New: m.New, Effort: provider.Thorough})
			w.must(err)
		}
		if got := w.calls(); got != 1 {
			t.Errorf("%s: the plan of the creates made %d calls", token, got)
		}
		first := w.applyAll(creates)
		if got := w.calls(); got > 20 {
			t.Errorf("%s: the creates made %d calls", token, got)
		}
		deletes := w.nextRun(first)
		if got := w.existing(first); got != 100 || w.calls() != 1 {
			t.Errorf("%s: %d calls found %d grants", token, w.calls(), got)
		}
		added := w.applyAll(append(w.grants(token, target, 100, 150), deletes[:50]...))[:50]
		if got := w.calls(); got > 20 {
			t.Errorf("%s: the creates and deletes made %d calls", token, got)
		}
		if gone, kept := w.existing(first[:50]), w.existing(slices.Concat(first[50:], added)); gone != 0 || kept != 100 {
			t.Errorf("%s: %d revoked grants exist, and %d others", token, gone, kept)
		}
	}
}

func TestBadMemberFailsAlone(t *testing.T) {
	for _, status := range []int{400, 403, 412, 500} {
		w := newDistantWorld(t)
		w.setBindings(owner, `{"members":["user:u3@example.com"],"role":"roles/r3"}`)
		w.google.Inject(emulator.Fault{Method: "*.setIamPolicy", Match: "u11@", Status: status, Count: emulator.Always})
		_, errs := w.together(t.Context(), w.grants(member, "acme", 0, 16))
		for i, err := range errs {
			if bad := i == 11 || i == 3; bad != (err != nil) || bad && !isKnown(err) { // the grant of u3 is someone else's
				t.Errorf("%d: grant %d got %v", status, i, err)
			}
		}
		if got := w.policy().String(); strings.Count(got, "user:") != 16 || strings.Contains(got, "u11@") {
			t.Errorf("%d: the policy is %s", status, got)
		}
	}
}

func TestInterruptedMergedWriteRecoversEveryGrant(t *testing.T) {
	for _, fault := range []emulator.Fault{{Method: "*.setIamPolicy", LoseReply: true}, {Method: "*.setIamPolicy", Status: 503}} {
		w := newDistantWorld(t)
		w.setBindings(owner)
		all := w.nextRun(w.applyAll(w.grants(member, "acme", 0, 4)))
		all = append(all, w.grants(member, "acme", 4, 8)...)
		ctx, crash := context.WithCancel(t.Context())
		for i := range all {
			all[i].Tracker = &tracker{crash: crash}
		}
		w.google.Inject(fault)
		w.together(ctx, all)
		crash()
		w.restart()
		var left []provider.Stored
		inDoubt := 0
		for _, m := range all {
			m.Progress, m.Tracker = m.Tracker.(*tracker).progress, new(tracker)
			inDoubt += min(1, len(m.Progress))
			object, err := w.Recover(t.Context(), m)
			if w.must(err); object != nil {
				left = append(left, provider.Stored{URN: m.URN, Object: *object})
			}
			if len(m.Progress) > 0 && (object == nil) != (m.New == nil) {
				t.Errorf("%+v: %s was not driven to its end", fault, m.URN)
			}
		}
		if got := w.existing(left); got != len(left) || inDoubt < 2 {
			t.Errorf("%+v: %d of %d recovered grants exist, and %d were in doubt", fault, got, len(left), inDoubt)
		}
		w.applyAll(w.nextRun(left))
		w.wantBindings(owner)
	}
}

func TestHoldersThatGoTogetherRevokeTheirSharedGrant(t *testing.T) {
	w := newDistantWorld(t)
	w.setBindings(owner)
	all := w.declare(binding, "all", `{"name":"acme","role":"roles/viewer","members":["user:ann@example.com","user:bob@example.com"]}`)
	w.applyAll(w.nextRun(w.applyAll([]provider.Mutation{all, w.declare(member, "ann", ann)})))
	w.wantBindings(owner)
}
