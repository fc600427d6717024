package google_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/value"
)

// story is one mutation, and what the server must hold once it has converged.
type story struct {
	token, before, after string
	want                 func(*world) bool
}

func stories() map[string]story {
	reserved := func(count string, sharedWith ...string) func(*world) bool {
		return func(w *world) bool {
			live := w.server("GET", reservationURL, "")
			var numbers []string
			for _, p := range sharedWith {
				numbers = append(numbers, w.number(p))
			}
			return live.Get("specificReservation", "count").Text() == count &&
				slices.Equal(live.Get("shareSettings", "projectMap").Fields().Keys(), numbers)
		}
	}
	deployed := func(bucket string) func(*world) bool {
		return func(w *world) bool {
			return w.hasBucket("old") == (bucket == "old") && w.hasBucket("new") == (bucket == "new")
		}
	}
	onePolicy := func(w *world) bool {
		return len(w.server("GET", "/compute.googleapis.com/compute/v1/locations/global/firewallPolicies?parentId=organizations/1",
			"").Get("items").Items()) == 1
	}
	return map[string]story{
		"create": {reservationType, "", reservation(1), reserved("1")},
		"update in three calls": {reservationType, reservation(1, sharedWith("project-x")), reservation(2, sharedWith("project-y")),
			reserved("2", "project-y")},
		"delete":                      {reservationType, reservation(1), "", reserved("")},
		"create without a request id": {deploymentType, "", deployment("new"), deployed("new")},
		"update of an unread field":   {deploymentType, deployment("old"), deployment("new"), deployed("new")},
		"end of a preview":            {deploymentType, deployment("new", `"preview":true`), deployment("new"), deployed("new")},
		"delete without a request id": {deploymentType, deployment("old"), "", deployed("")},
		"create named by the server":  {"compute/v1:FirewallPolicy", "", `{"parentId":"organizations/1","shortName":"edge"}`, onePolicy},
	}
}

func (s story) begin(t *testing.T) *resource {
	// Operations take time, on a clock that only the provider's pauses move.
	w, start := serve(t, nil), time.Now()
	w.backend = googletest.Emulator(t, emulator.Options{OpTime: 30 * time.Millisecond, Now: func() time.Time {
		w.mu.Lock()
		defer w.mu.Unlock()
		return start.Add(w.elapsed)
	}})
	r := w.declare(s.token, "x")
	if s.before != "" {
		r.up(s.before)
	}
	return r
}

// Each story is cut short at every instant in turn: before and after each save and each call.
func TestCrashAtEveryInstant(t *testing.T) {
	for name, s := range stories() {
		t.Run(name, func(t *testing.T) {
			for instant, crashed := int32(1), true; crashed; instant++ {
				crashed = s.crashAt(t, instant)
				if !crashed && instant < 4 {
					t.Fatalf("only %d instants were tried", instant)
				}
			}
		})
	}
}

func (s story) crashAt(t *testing.T, instant int32) (crashed bool) {
	r := s.begin(t)
	m := r.mutation(s.after)
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	var clock atomic.Int32
	tick := func() error {
		if clock.Add(1) == instant {
			kill()
		}
		return ctx.Err()
	}
	m.Tracker.(*journal).fail = tick
	r.setTamper(func(c call, pass func(call) reply) reply {
		if tick() != nil {
			return reply{}
		}
		if answer := pass(c); tick() == nil {
			return answer
		}
		return reply{}
	})
	before := r.state
	if err := r.perform(ctx, m); ctx.Err() == nil {
		if err != nil {
			t.Fatal(err)
		}
		return false
	}
	r.setTamper(nil)
	r.state = before // a dead process records nothing
	r.restart()
	if err := r.recover(m); err != nil {
		t.Fatalf("instant %d: %v", instant, err)
	}
	switch {
	case s.after != "":
		r.up(s.after)
	case r.state != nil:
		r.destroy()
	}
	if !s.want(r.world) {
		t.Fatalf("instant %d: the server did not converge: %v", instant, r.writes())
	}
	return true
}

func TestLostRepliesAreSettledWithinTheRun(t *testing.T) {
	for name, s := range stories() {
		t.Run(name, func(t *testing.T) {
			r := s.begin(t)
			seen := map[string]bool{}
			r.setTamper(func(c call, pass func(call) reply) reply {
				answer, key := pass(c), fmt.Sprint(c.verb, c.path, c.query["paths"])
				if c.verb != http.MethodGet && !seen[key] {
					seen[key] = true
					return reply{}
				}
				return answer
			})
			if err := r.try(s.after); err != nil || !s.want(r.world) {
				t.Fatalf("got %v after %v", err, r.writes())
			}
		})
	}
}

// interrupt starts a mutation, and kills it at its first write, which the server gets or not.
func (r *resource) interrupt(inputs string, delivered bool) func() error {
	m := r.mutation(inputs)
	ctx, kill := context.WithCancel(r.t.Context())
	r.setTamper(func(c call, pass func(call) reply) reply {
		if c.verb == http.MethodGet {
			return pass(c)
		} else if delivered {
			pass(c)
		}
		kill()
		return reply{}
	})
	if err := r.perform(ctx, m); err == nil || isFailure(err) {
		r.t.Fatalf("the outcome is not known: %v", err)
	}
	r.setTamper(nil)
	return func() error { return r.recover(m) }
}

func TestRecoveryTellsOursFromAnothers(t *testing.T) {
	for _, later := range []time.Duration{0, 2 * time.Hour} {
		for _, tc := range []struct{ token, ours, theirs string }{
			{reservationType, reservation(1), ""},
			{reservationType, reservation(1), reservation(1)},
			{deploymentType, deployment("ours", `"description":"ours"`), ""},
			{deploymentType, deployment("ours", `"description":"ours"`), deployment("theirs")},
		} {
			w := emulated(t)
			r := w.declare(tc.token, "x")
			settle := r.interrupt(tc.ours, tc.theirs == "")
			if tc.theirs != "" {
				w.declare(tc.token, "theirs").up(tc.theirs)
			}
			w.options.Now = func() time.Time { return time.Now().Add(later) }
			w.restart()
			if err := settle(); err != nil || (r.state != nil) != (tc.theirs == "") {
				t.Errorf("%s after %s, with theirs %q: got %v and %v", tc.token, later, tc.theirs, r.state, err)
			}
		}
	}
}

func TestRecoveredDeleteSparesASuccessor(t *testing.T) {
	w := emulated(t)
	r := w.declare(deploymentType, "x").up(deployment("old"))
	settle := r.interrupt("", true)
	w.declare(deploymentType, "theirs").up(deployment("new"))
	if err := settle(); err != nil || r.state != nil || !w.hasBucket("new") {
		t.Errorf("got %v and %v", r.state, err)
	}
}

func TestNothingIsSentOnceASaveFails(t *testing.T) {
	w := emulated(t)
	r := w.declare(reservationType, "x")
	m := r.mutation(reservation(1))
	m.Tracker.(*journal).fail = func() error { return errors.New("the disk is full") }
	wantError(t, r.perform(t.Context(), m), "the disk is full")
	w.wantWrites()
}

func TestSecretsAreScrubbedFromErrors(t *testing.T) {
	w := scripted(t, func(c call) reply {
		if c.verb == http.MethodGet {
			return refuse(404, "notFound")
		}
		return reply{status: 400,
			body: value.Object{"error": value.Object{"message": value.String("bad " + c.body.String())}.Value()}.Value().String()}
	})
	err := w.declare("compute/v1:Network", "n").try(`{"description":{"$secret":"can\"ary"}}`)
	if wantError(t, err, "[secret]"); strings.Contains(err.Error(), "ary") {
		t.Errorf("the secret is in %v", err)
	}
}

func TestOperationThatFailsAndLeavesTheObject(t *testing.T) {
	w := emulated(t)
	w.backend.(*emulator.Server).Inject(emulator.Fault{Method: "compute.*.insert", Count: 2, FailOperation: true, KeepWrite: true,
		Message: "half done"})
	const template = `{"region":"us-central1","nodeType":"n2-node-80-640"}`
	repairable, fixed := w.declare(reservationType, "r"), w.declare("compute/beta:NodeTemplate", "t")
	for r, inputs := range map[*resource]string{repairable: reservation(1), fixed: template} {
		if wantError(t, r.try(inputs), "half done"); r.state == nil || !strings.Contains(r.state.Problem, "half done") {
			t.Fatalf("left %v", r.state)
		}
	}
	fixed.wantPlan(template, "name!")
	w.writes()
	if repairable.up(reservation(1)); repairable.state.Problem != "" {
		t.Errorf("still unhealthy: %s", repairable.state.Problem)
	}
	w.wantWrites(`POST /reservations/r/resize {"specificSkuCount":"1"}`)
}
