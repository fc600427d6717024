package lifecycle_test

import (
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider"
)

// subject is a resource of one lifecycle, and the methods that read, make and remove it.
type subject struct{ token, inputs, read, create, remove string }

func subjects() map[string]subject {
	return map[string]subject{
		"grant": {
			"storage/v1:BucketIamMember", `{"name":"site","role":"roles/storage.objectViewer","member":"user:ann@example.com"}`,
			"*.getIamPolicy", "*.setIamPolicy", "*.setIamPolicy",
		},
		"version": {"secretmanager/v1:SecretVersion", `{"secretId":"s","secretData":"x"}`, "*.versions.get", "*.addVersion", "*.destroy"},
		"object":  {"storage/v1:BucketObject", page, "*.objects.get", "*.objects.insert", "*.objects.delete"},
		"key":     {"iam/v1:Key", `{"serviceAccountId":"` + robot + `"}`, "*.keys.get", "*.keys.create", "*.keys.delete"},
		"service": {
			"serviceusage/v1:Service", `{"service":"pubsub.googleapis.com","disableOnDestroy":true}`,
			"*.services.get", "*.services.enable", "*.services.disable",
		},
	}
}

func isKnown(err error) bool {
	_, known := errors.AsType[*provider.Failure](err)
	return known
}

func TestOneFalse404LosesNothing(t *testing.T) {
	for name, s := range subjects() {
		t.Run(name, func(t *testing.T) {
			w := newParents(t)
			stored := w.create(w.declare(s.token, "x", s.inputs))
			w.google.Inject(emulator.Fault{Method: s.read, Status: 404})
			if _, exists := w.drift(stored); !exists {
				t.Fatal("a read believed it")
			}
			w.google.Inject(emulator.Fault{Method: s.read, Status: 404})
			if name != "service" { // its disable names no object that could be missing
				w.google.Inject(emulator.Fault{Method: s.remove, Status: 404})
			}
			w.remove(stored)
			w.google.ClearFaults()
			if _, exists := w.drift(stored); exists {
				t.Error("the delete left it behind")
			}
		})
	}
}

func TestLasting404IsHeldAgainstOtherEvidence(t *testing.T) {
	for _, name := range []string{"grant", "version", "object", "key"} {
		w, s := newParents(t), subjects()[name]
		stored := w.create(w.declare(s.token, "x", s.inputs))
		w.google.Inject(emulator.Fault{Method: s.read, Status: 404, Count: emulator.Always})
		if _, err := w.Read(t.Context(), stored); !errors.Is(err, google.ErrContradicted) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRepeatableRefusalIsAKnownOutcome(t *testing.T) {
	for name, s := range subjects() {
		for _, status := range []int{400, 500, 504} {
			w := newParents(t)
			fails := func(method string, m provider.Mutation, run func() error) {
				w.google.Inject(emulator.Fault{Method: method, Status: status, Count: emulator.Always})
				defer w.google.ClearFaults()
				if err := run(); err == nil || isKnown(err) == (status == 504) {
					t.Fatalf("%s, %d: got %v, known: %t", method, status, err, isKnown(err))
				}
				m.Progress = m.Tracker.(*tracker).progress
				if left, err := w.Recover(t.Context(), m); !isKnown(err) && (err != nil || (left == nil) != (m.Old == nil)) {
					t.Errorf("%s %s, %d: the recovery got %v and %v", name, method, status, left, err)
				}
			}
			create := w.declare(s.token, "x", s.inputs)
			fails(s.create, create, func() error {
				_, err := w.Create(t.Context(), create)
				return err
			})
			stored := w.create(w.declare(s.token, "x", s.inputs))
			remove := provider.Mutation{URN: stored.URN, Old: &stored.Object, Tracker: new(tracker)}
			fails(s.remove, remove, func() error { return w.Delete(t.Context(), remove) })
		}
	}
}

func TestRefusedReadDoesNotSettleALostGrant(t *testing.T) {
	w, s := newParents(t), subjects()["grant"]
	w.google.Inject(emulator.Fault{Method: s.read, Status: 403, Skip: 1, Count: emulator.Always})
	_, err := w.interrupted(w.declare(s.token, "x", s.inputs), emulator.Fault{Method: s.create, LoseReply: true})
	if err == nil || isKnown(err) {
		t.Errorf("got %v, want an open outcome", err)
	}
}

func TestCreateThatCannotBeReadBackIsKept(t *testing.T) {
	for _, name := range []string{"version", "key"} {
		w, s := newParents(t), subjects()[name]
		m := w.declare(s.token, "x", s.inputs)
		w.google.Inject(emulator.Fault{Method: s.read, Status: 403})
		_, err := w.Create(t.Context(), m)
		failure, known := errors.AsType[*provider.Failure](err)
		if !known || failure.Left == nil {
			t.Fatalf("%s: got %v", name, err)
		}
		if diff, exists := w.drift(provider.Stored{URN: m.URN, Object: *failure.Left}); !exists || len(diff.Changes) > 0 {
			t.Errorf("%s: exists: %t, changes: %v", name, exists, diff.Changes)
		}
		if name == "key" && !failure.Left.Outputs["privateKeyData"].IsSecret() {
			t.Error("the private key is lost")
		}
	}
}

func TestChangeAfterAnUploadIsDrift(t *testing.T) {
	w := newParents(t)
	m := w.declare("storage/v1:BucketObject", "x", `{"bucket":"site","name":"a","content":"x","cacheControl":"no-store"}`)
	w.google.Inject(emulator.Fault{Method: "*.objects.get", Skip: 2, Edit: map[string]any{"cacheControl": "public"}})
	if diff, _ := w.drift(w.create(m)); len(diff.Changes) != 1 {
		t.Errorf("the changes are %v", diff.Changes)
	}
}
