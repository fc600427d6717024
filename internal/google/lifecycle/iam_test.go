package lifecycle_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	projectPath = "/cloudresourcemanager.googleapis.com/v3/projects/acme"
	member      = "cloudresourcemanager/v3:ProjectIamMember"
	binding     = "cloudresourcemanager/v3:ProjectIamBinding"
	policy      = "cloudresourcemanager/v3:ProjectIamPolicy"
	ann         = `{"name":"acme","role":"roles/viewer","member":"user:Ann@example.com"}`
	owner       = `{"members":["user:boss@example.com"],"role":"roles/owner"}`
)

func (w *world) setBindings(bindings ...string) {
	w.ask("POST", projectPath+":setIamPolicy", `{"policy":{"version":3,"bindings":[`+strings.Join(bindings, ",")+`]}}`)
}

func (w *world) policy() value.Value {
	return w.ask("POST", projectPath+":getIamPolicy", `{"options":{"requestedPolicyVersion":3}}`)
}

func (w *world) wantBindings(bindings ...string) {
	w.t.Helper()
	if got, want := w.policy().Get("bindings").String(), "["+strings.Join(bindings, ",")+"]"; got != want {
		w.t.Errorf("the bindings are %s, want %s", got, want)
	}
}

func viewers(members ...string) string {
	return `{"members":["` + strings.Join(members, `","`) + `"],"role":"roles/viewer"}`
}

func TestConditionsOnEachKindOfGetter(t *testing.T) {
	for token, target := range map[string]struct{ name, verb, path, body string }{
		member:                       {name: "projects/acme"},
		"pubsub/v1:TopicIamMember":   {"jobs", "PUT", "/pubsub.googleapis.com/v1/projects/acme/topics/jobs", `{}`},
		"storage/v1:BucketIamMember": {"logs", "POST", "/storage.googleapis.com/storage/v1/b?project=acme", `{"name":"logs"}`},
		"iam/v1:ServiceAccountIamMember": {"robots@acme.iam.gserviceaccount.com", "POST",
			"/iam.googleapis.com/v1/projects/acme/serviceAccounts", `{"accountId":"robots"}`},
		"compute/v1:DiskIamMember": {
			"https://www.googleapis.com/compute/v1/projects/acme/zones/us-central1-a/disks/d", "POST",
			"/compute.googleapis.com/compute/v1/projects/acme/zones/us-central1-a/disks", `{"name":"d","sizeGb":"10"}`,
		},
	} {
		t.Run(token, func(t *testing.T) {
			w := newWorld(t)
			if target.verb != "" {
				w.ask(target.verb, target.path, target.body)
			}
			inputs := fmt.Sprintf(`{"name":%q,"role":"roles/viewer","member":"user:ann@example.com"`, target.name)
			limited := w.create(w.declare(token, "limited", inputs+`,"condition":{"title":"by day","expression":"true"}}`))
			always := w.create(w.declare(token, "always", inputs+"}"))
			w.remove(always)
			if _, exists := w.drift(always); exists {
				t.Error("the plain grant outlived its resource")
			}
			if diff, exists := w.drift(limited); !exists || len(diff.Changes) > 0 {
				t.Errorf("the conditional grant: exists %v, changes %v", exists, diff.Changes)
			}
			found, err := w.Lookup(t.Context(), provider.LookupRequest{URN: limited.URN, ID: limited.Object.ID})
			if w.must(err); found == nil || found.Identity != limited.Object.Identity {
				t.Errorf("its id %q leads to %+v", limited.Object.ID, found)
			}
		})
	}
}

func TestManyWritersLoseNoGrant(t *testing.T) {
	w := newWorld(t)
	w.setBindings(owner)
	w.google.Inject(emulator.Fault{Method: "*.setIamPolicy", Status: 409, Reason: "aborted", Count: 3})
	var writers sync.WaitGroup
	for i := range 30 {
		if i%10 == 0 { // another stack, which shares no lock
			w.restart()
		}
		p, m := w.Provider, w.declare(member, fmt.Sprint(i), strings.Replace(ann, "Ann", fmt.Sprint("u", i), 1))
		writers.Go(func() {
			if _, err := p.Create(t.Context(), m); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := w.policy().String(); strings.Count(got, "user:") != 31 {
		t.Errorf("the policy is %s, want 31 members", got)
	}
}

func TestDriftOfABinding(t *testing.T) {
	for name, c := range map[string]struct {
		live     []string
		changes  int
		warnings string
	}{
		"case and order": {live: []string{"user:bob@example.com", "user:ann@example.com"}},
		"deleted member": {live: []string{"user:ann@example.com", "user:bob@example.com", "deleted:user:x@example.com?uid=1"}},
		"one is missing": {live: []string{"user:ann@example.com"}, changes: 1},
		"one too many": {[]string{"user:ann@example.com", "user:bob@example.com", "user:eve@example.com"}, 1,
			"removes user:eve@example.com (roles/viewer)"},
	} {
		w := newWorld(t)
		stored := w.create(w.declare(binding, "b",
			`{"name":"acme","role":"roles/viewer","members":["user:Ann@example.com","user:bob@example.com"]}`))
		w.setBindings(owner, viewers(c.live...))
		if diff, exists := w.drift(stored); !exists || len(diff.Changes) != c.changes || strings.Join(diff.Warnings, "") != c.warnings {
			t.Errorf("%s: exists %v, diff %+v", name, exists, diff)
		}
	}
}

func TestPolicyRevokesOnlyWhatItGranted(t *testing.T) {
	w := newWorld(t)
	w.setBindings(owner)
	stored := w.create(w.declare(policy, "p", `{"bindings":[`+owner+`,`+viewers("allUsers")+`],
		"auditConfigs":[{"service":"allServices","auditLogConfigs":[{"logType":"DATA_READ"}]}]}`))
	if diff, _ := w.drift(stored); len(diff.Changes) > 0 || w.policy().Get("auditConfigs").IsZero() {
		t.Errorf("the policy is %s, with the changes %v", w.policy(), diff.Changes)
	}
	deletion, err := w.Plan(t.Context(), provider.PlanRequest{URN: stored.URN, Old: &stored.Object})
	w.must(err)
	if got := fmt.Sprint(deletion.Warnings); !strings.HasSuffix(got, "stay: user:boss@example.com (roles/owner)]") {
		t.Errorf("the plan of its delete says %s", got)
	}
	w.remove(stored)
	w.wantBindings(owner)
}

func TestNobodyIsRemovedUnseen(t *testing.T) {
	w := newWorld(t)
	w.setBindings(viewers("user:old@example.com"))
	m := w.declare(binding, "b", `{"name":"acme","role":"roles/viewer","members":["user:ann@example.com"]}`)
	_, err := w.Plan(t.Context(), provider.PlanRequest{URN: m.URN, New: m.New})
	w.must(err)
	late := viewers("user:late@example.com", "user:old@example.com")
	w.setBindings(late)
	if _, err := w.Create(t.Context(), m); err == nil || !strings.Contains(err.Error(), "also remove user:late@example.com") {
		t.Errorf("got %v", err)
	}
	w.wantBindings(late)
}

func TestInterruptedGrantIsRecoveredAndOwned(t *testing.T) {
	for _, fault := range []emulator.Fault{{Method: "*.setIamPolicy", LoseReply: true}, {Method: "*.setIamPolicy", Status: 503}} {
		w := newWorld(t)
		w.setBindings(owner)
		m := w.declare(member, "ann", ann)
		object, err := w.interrupted(m, fault)
		if w.must(err); object == nil {
			t.Fatalf("%+v: nothing was recovered", fault)
		}
		w.wantBindings(owner, viewers("user:Ann@example.com"))
		w.remove(provider.Stored{URN: m.URN, Object: *object})
		w.wantBindings(owner)
	}
}

func TestBadInputs(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ token, inputs, says string }{
		{member, strings.Replace(ann, "user:", "", 1), "not a member"},
		{member, strings.Replace(ann, "roles/", "", 1), "not a role"},
		{member, strings.Replace(ann, "acme", "..", 1), "cannot be part"},
		{member, strings.Replace(ann, "}", `,"condition":{"title":"t"}}`, 1), "expression"},
		{binding, `{"name":"acme","role":"roles/viewer","members":[]}`, "empty"},
		{policy, `{"bindings":[]}`, "empty"},
		{policy, `{"bindings":[{"role":"roles/viewer"}]}`, "bindings[0].members"},
		{"compute/v1:DiskIamMember", ann, "no zone is set"},
		{"serviceusage/v1:Service", `{"service":"compute"}`, "compute.googleapis.com"},
		{"secretmanager/v1:SecretVersion", `{"secretId":"s"}`, "no payload"},
		{"storage/v1:BucketObject", `{"bucket":"b","content":"a","contentBytes":"YQ=="}`, "one of the two"},
		{"compute/v1:Zone", `{}`, "LookupZone"},
	} {
		_, err := w.Check(t.Context(), provider.CheckRequest{URN: address(c.token, "x"), Inputs: w.tree(c.inputs)})
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s %s: got %v, want %q", c.token, c.inputs, err, c.says)
		}
	}
}

func TestSharedGrantGoesWithItsLastHolder(t *testing.T) {
	w := newWorld(t)
	w.setBindings(owner)
	all := w.create(w.declare(binding, "all",
		`{"name":"acme","role":"roles/viewer","members":["user:ann@example.com","user:bob@example.com"]}`))
	w.restart()
	w.Provider.(provider.StateObserver).ObserveStored(all)
	one := w.create(w.declare(member, "ann", ann))

	// The binding's delete is cut short, and recovered by a run that has seen no program.
	w.google.Inject(emulator.Fault{Method: "*.setIamPolicy", Status: 503})
	ctx, cancel := context.WithCancel(t.Context())
	saved := &tracker{crash: cancel}
	m := provider.Mutation{URN: all.URN, Old: &all.Object, Tracker: saved}
	if err := w.Delete(ctx, m); err == nil {
		t.Fatal("the delete was not interrupted")
	}
	w.restart()
	m.Progress, m.Tracker = saved.progress, new(tracker)
	if left, err := w.Recover(t.Context(), m); left != nil || err != nil {
		t.Fatalf("recovery left %+v, %v", left, err)
	}
	w.wantBindings(owner, viewers("user:ann@example.com"))
	w.remove(one)
	w.wantBindings(owner)
}
