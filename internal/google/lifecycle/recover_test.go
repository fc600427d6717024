package lifecycle_test

import (
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider"
)

const (
	secretPath = "/secretmanager.googleapis.com/v1/projects/acme/secrets"
	accounts   = "/iam.googleapis.com/v1/projects/acme/serviceAccounts"
	robot      = "robots@acme.iam.gserviceaccount.com"
	page       = `{"bucket":"site","name":"a/b.bin","contentBytes":"AP8="}`
)

func newParents(t *testing.T) *world {
	w := newWorld(t)
	w.ask("POST", "/storage.googleapis.com/storage/v1/b?project=acme", `{"name":"site"}`)
	w.ask("POST", secretPath+"?secretId=s", `{"replication":{"automatic":{}}}`)
	w.ask("POST", secretPath+"/s:addVersion", `{"payload":{"data":"c2FtZQ=="}}`)
	w.ask("POST", accounts, `{"accountId":"robots"}`)
	return w
}

func TestInterruptedCreateMakesExactlyOne(t *testing.T) {
	for _, c := range []struct {
		token, inputs, method, list, field string
		want                               int
	}{
		{"storage/v1:BucketObject", page, "*.objects.insert", "/storage.googleapis.com/storage/v1/b/site/o", "items", 1},
		{"secretmanager/v1:SecretVersion", `{"secretId":"s","secretData":"same"}`, "*.addVersion", secretPath + "/s/versions", "versions", 2},
	} {
		for _, fault := range []emulator.Fault{{Method: c.method, LoseReply: true}, {Method: c.method, Status: 503}} {
			w := newParents(t)
			m := w.declare(c.token, "x", c.inputs)
			object, err := w.interrupted(m, fault)
			if w.must(err); object == nil || object.ID == "v1/projects/acme/secrets/s/versions/1" {
				t.Fatalf("%+v: recovered %+v", fault, object)
			}
			diff, exists := w.drift(provider.Stored{URN: m.URN, Object: *object})
			if got := w.ask("GET", c.list, "").Get(c.field).Items(); len(got) != c.want || !exists || len(diff.Changes) > 0 {
				t.Errorf("%+v: there are %v, and the changes %v", fault, got, diff.Changes)
			}
		}
	}
}

func TestKeyWhoseReplyWasLostIsNotGuessed(t *testing.T) {
	w := newParents(t)
	inputs := `{"serviceAccountId":"` + robot + `"}`
	if first := w.create(w.declare("iam/v1:Key", "first", inputs)); !first.Object.Outputs["privateKeyData"].IsSecret() {
		t.Errorf("the private key is not a secret output: %v", first.Object.Outputs.Keys())
	}
	_, err := w.interrupted(w.declare("iam/v1:Key", "second", inputs), emulator.Fault{Method: "*.keys.create", LoseReply: true})
	if ambiguous, ok := errors.AsType[*provider.AmbiguousError](err); !ok || len(ambiguous.Candidates) != 1 {
		t.Errorf("got %v, want the one new key as a candidate", err)
	}
}

func TestUploadTakesNoObjectOver(t *testing.T) {
	w := newParents(t)
	w.create(w.declare("storage/v1:BucketObject", "theirs", page))
	_, err := w.Create(t.Context(), w.declare("storage/v1:BucketObject", "ours", page))
	if _, ok := errors.AsType[*provider.ExistsError](err); !ok {
		t.Errorf("got %v, want that it exists", err)
	}
}
