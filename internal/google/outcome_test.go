package google_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
)

const (
	databaseURL = "/sqladmin.googleapis.com/v1/projects/" + project + "/instances/db"
	bucketsURL  = "/storage.googleapis.com/storage/v1/b"
)

func decoded(text string) (v any) {
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		panic(err)
	}
	return v
}

func (r *resource) read() (*provider.Object, error) {
	return r.Read(r.t.Context(), provider.Stored{URN: r.urn, Object: *r.state})
}

// interruptWait starts a mutation, and kills it as it first polls its operation.
func (r *resource) interruptWait(inputs string) func() error {
	m := r.mutation(inputs)
	ctx, kill := context.WithCancel(r.t.Context())
	r.setTamper(func(c call, pass func(call) reply) reply {
		if !strings.Contains(c.path, "/operations/") {
			return pass(c)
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

func TestMissingRouteIsNotAMissingObject(t *testing.T) {
	w := emulated(t)
	r := w.declare(bucketType, "b").up(`{"name":"logs"}`)
	remove := r.mutation("")
	for _, body := range []string{
		"", "404 page not found", "<!DOCTYPE html><title>Error 404 (Not Found)!!1</title>",
		`{"message":"no Route matched"}`, `{"error":"not found"}`,
		`{"error":{"code":404,"message":"Method not found.","status":"NOT_FOUND"}}`,
		w.pass(call{verb: "GET", path: "/storage.googleapis.com/storage/v9/b/logs"}).body,
	} {
		w.setTamper(func(call, func(call) reply) reply { return reply{status: 404, body: body} })
		_, readErr := r.read()
		_, lookupErr := r.lookup("logs")
		deleteErr := r.Delete(t.Context(), remove)
		for _, err := range []error{readErr, lookupErr, deleteErr} {
			if !errors.Is(err, transport.ErrNoRoute) {
				t.Errorf("%q: got %v", body, err)
			}
		}
		if !isFailure(deleteErr) {
			t.Errorf("%q: the delete stays open", body)
		}
	}
}

func TestReadNeedsEvidenceOfAnAbsence(t *testing.T) {
	w := emulated(t)
	r := w.declare(databaseType, "db").up(database("small", "a"))
	for _, count := range []int{1, 3} {
		w.inject(emulator.Fault{Method: "*.instances.get", Status: 404, Count: count})
		if must(r.read())(t) == nil {
			t.Errorf("%d false answers were believed", count)
		}
	}
	w.inject(emulator.Fault{Method: "*.instances.get", Status: 404, Count: emulator.Always})
	if _, err := r.read(); !errors.Is(err, google.ErrContradicted) {
		t.Errorf("for an object that is listed, got %v", err)
	}
	w.clearFaults()
	w.inject(emulator.Fault{Method: "*.instances.list", Status: 403, Count: emulator.Always})
	w.inject(emulator.Fault{Method: "*.instances.get", Status: 404})
	if must(r.read())(t) == nil {
		t.Error("without the right to list, one false answer was believed")
	}
	if err := w.backend.(*emulator.Server).Remove("instances/db"); err != nil || must(r.read())(t) != nil {
		t.Errorf("an object that is gone was found: %v", err)
	}
}

func TestNamesakeInAListIsNoEvidence(t *testing.T) {
	w := emulated(t)
	w.declare(databaseType, "db").up(database("small", "a"))
	w.declare("dns/v1:ManagedZone", "z").up(`{"name":"z","dnsName":"a.test.","description":"d"}`)
	for token, pair := range map[string][2]string{
		"sqladmin/v1:User": {`{"instance":"db","name":"app","host":"a"}`, `{"instance":"db","name":"app","host":"b"}`},
		"dns/v1:ResourceRecordSet": {
			`{"managedZone":"z","name":"x.a.test.","type":"A","ttl":5,"rrdatas":["10.0.0.1"]}`,
			`{"managedZone":"z","name":"x.a.test.","type":"TXT","ttl":5,"rrdatas":["t"]}`,
		},
	} {
		stays, goes := w.declare(token, "stays").up(pair[0]), w.declare(token, "goes").up(pair[1])
		before := goes.state
		goes.destroy()
		goes.state = before
		if must(goes.read())(t) != nil {
			t.Errorf("%s: it was found", token)
		}
		w.inject(emulator.Fault{Method: "*.get", Status: 404, Count: emulator.Always})
		if _, err := stays.read(); !errors.Is(err, google.ErrContradicted) {
			t.Errorf("%s: for the one that is listed, got %v", token, err)
		}
		w.clearFaults()
	}
}

func TestForbiddenMeansMissingOnlyIfAListWorks(t *testing.T) {
	w := emulated(t)
	withQuirks(t, "storage", "all: {missing: [403]}")(&w.options)
	w.restart()
	r := w.declare(bucketType, "b").up(`{"name":"logs"}`)
	w.inject(emulator.Fault{Method: "storage.*", Status: 403, Count: emulator.Always})
	if _, err := r.read(); transport.Code(err) != 403 {
		t.Errorf("with no right at all, got %v", err)
	}
	w.clearFaults()
	w.pass(call{verb: "DELETE", path: bucketsURL + "/logs"})
	w.inject(emulator.Fault{Method: "storage.buckets.get", Status: 403, Count: emulator.Always})
	if must(r.read())(t) != nil {
		t.Error("it was found")
	}
}

// Each call of each story is answered with one false 404 in turn.
func TestOneFalse404AtEveryCall(t *testing.T) {
	for _, name := range []string{"create", "update in three calls", "delete", "delete without a request id"} {
		s := stories()[name]
		for target, hit := 1, true; hit; target++ {
			r := s.begin(t)
			m, calls, refusedCreate := r.mutation(s.after), 0, false
			r.setTamper(func(c call, pass func(call) reply) reply {
				if strings.Contains(c.path, "cloudresourcemanager") {
					return pass(c)
				}
				calls++
				if calls != target {
					return pass(c)
				}
				refusedCreate = s.before == "" && c.verb == http.MethodPost
				return refuse(404, "notFound")
			})
			err := r.perform(t.Context(), m)
			hit = calls >= target
			if refusedCreate && isFailure(err) && r.state == nil {
				continue
			}
			if err != nil || !s.want(r.world) {
				t.Fatalf("%s, call %d: got %v after %v", name, target, err, r.writes())
			}
		}
	}
}

func TestFalse404DoesNotFreeAName(t *testing.T) {
	w := emulated(t)
	w.declare(bucketType, "theirs").up(`{"name":"logs"}`)
	w.writes()
	w.inject(emulator.Fault{Method: "storage.buckets.get", Status: 404})
	wantError(t, w.declare(bucketType, "ours").try(`{"name":"logs"}`), "already exists")
	w.wantWrites()
}

func TestDeleteThatIsAlwaysAnswered404KeepsTheRecord(t *testing.T) {
	w := emulated(t)
	r := w.declare(bucketType, "b").up(`{"name":"logs"}`)
	m := r.mutation("")
	w.inject(emulator.Fault{Method: "storage.buckets.delete", Status: 404, Count: emulator.Always})
	w.inject(emulator.Fault{Method: "storage.buckets.get", Status: 404, Count: 2})
	if err := r.perform(t.Context(), m); !isFailure(err) || r.state == nil {
		t.Errorf("got %v and %v", err, r.state)
	}
}

func TestRepeatableRefusalIsAKnownOutcome(t *testing.T) {
	for name, s := range map[string]struct{ before, after, method string }{
		"create": {"", database("small", "a"), "insert"},
		"update": {database("small", "a"), database("large", "a"), "patch"},
		"delete": {database("small", "a"), "", "delete"},
	} {
		for _, status := range []int{400, 403, 500, 503, 502, 504} {
			w := emulated(t)
			r := w.declare(databaseType, "db")
			if s.before != "" {
				r.up(s.before)
			}
			m := r.mutation(s.after)
			w.inject(emulator.Fault{Method: "sqladmin.instances." + s.method, Status: status, Count: emulator.Always})
			err := r.perform(t.Context(), m)
			if gateway := status == 502 || status == 504; err == nil || isFailure(err) == gateway {
				t.Fatalf("%s, %d: got %v, known: %t", name, status, err, isFailure(err))
			}
			if err := r.recover(m); err != nil && !isFailure(err) || (r.state == nil) != (s.before == "") {
				t.Errorf("%s, %d: the recovery got %v and %v", name, status, err, r.state)
			}
		}
	}
}

func TestWriteThatCannotBeReadBackIsKept(t *testing.T) {
	w := emulated(t)
	r := w.declare(databaseType, "db")
	m := r.mutation(database("small", "a"))
	w.inject(emulator.Fault{Method: "*.instances.get", Status: 403, Skip: 2, Count: emulator.Always})
	if err := r.perform(t.Context(), m); !isFailure(err) || r.state == nil {
		t.Fatalf("the create got %v and %v", err, r.state)
	}
	w.clearFaults()
	r.wantPlan(database("small", "a"))
	m = r.mutation(database("large", "a"))
	w.inject(emulator.Fault{Method: "*.instances.get", Status: 403, Skip: 1, Count: emulator.Always})
	if err := r.perform(t.Context(), m); !isFailure(err) || r.state.Problem == "" {
		t.Fatalf("the update got %v and %v", err, r.state)
	}
	w.clearFaults()
	r.up(database("large", "a"))
}

func TestRecoveryGoesByTheObjectIfItsOperationCannotBeRead(t *testing.T) {
	for _, status := range []int{403, 404} {
		w := emulated(t)
		r := w.declare(databaseType, "db")
		for _, inputs := range []string{database("small", "a"), database("large", "a"), ""} {
			settle := r.interruptWait(inputs)
			w.inject(emulator.Fault{Method: "sqladmin.operations.get", Status: status, Count: emulator.Always})
			if err := settle(); err != nil || (r.state == nil) != (inputs == "") {
				t.Fatalf("%d, %s: got %v and %v", status, inputs, err, r.state)
			}
			w.clearFaults()
		}
		if !w.server("GET", databaseURL, "").IsNull() {
			t.Error("it is still there")
		}
	}
}
