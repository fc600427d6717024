package google_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func withQuirks(t *testing.T, api, text string) func(*google.Options) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, api+".yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return func(o *google.Options) { o.QuirksDir = dir }
}

// replay answers each write with answer, and each read with the next of states
// once a write has come. A read of an operation gets polled.
func replay(answer, polled string, states ...string) func(call) reply {
	writes := 0
	return func(c call) reply {
		switch {
		case c.verb != http.MethodGet:
			writes++
			return ok(answer)
		case strings.Contains(c.path, "/operations/"):
			return ok(polled)
		case writes == 0 || writes > len(states):
			return refuse(404, "notFound")
		}
		return ok(states[writes-1])
	}
}

func TestStylesOfCall(t *testing.T) {
	for name, tc := range map[string]struct {
		token, quirks, first, second string
		answer, polled               string
		states                       []string
		want                         []string
		wantPoll                     string
	}{
		"id in the query, mask in the query, etag": {
			token: "secretmanager/v1:Secret", first: `{"secretId":"s","ttl":"60s"}`, second: `{"secretId":"s","ttl":"60s","labels":{"a":"b"}}`,
			answer: `{}`,
			states: []string{`{"name":"projects/42/secrets/s","etag":"1","labels":{"theirs":"x"}}`,
				`{"name":"projects/42/secrets/s","labels":{"a":"b","theirs":"x"}}`},
			want: []string{
				`POST /secretmanager.googleapis.com/v1/projects/fleet-project/secrets?secretId=s {"ttl":"60s"}`,
				`PATCH /secretmanager.googleapis.com/v1/projects/fleet-project/secrets/s?updateMask=labels {"etag":"1","labels":{"a":"b",` +
					`"theirs":"x"},"name":"projects/42/secrets/s"}`,
				`DELETE /secretmanager.googleapis.com/v1/projects/fleet-project/secrets/s`,
			},
		},
		"id in the path, mask in a wrapper, snake case": {
			token: "pubsub/v1:Topic", quirks: "all: {update: {snakeCase: true}}", answer: `{}`,
			first: `{"topicId":"top","messageRetentionDuration":"600s"}`, second: `{"topicId":"top"}`,
			states: []string{`{"name":"projects/fleet-project/topics/top","messageRetentionDuration":"600.000s"}`,
				`{"name":"projects/fleet-project/topics/top"}`},
			want: []string{
				`PUT /pubsub.googleapis.com/v1/projects/fleet-project/topics/top {"messageRetentionDuration":"600s"}`,
				`PATCH /pubsub.googleapis.com/v1/projects/fleet-project/topics/top {"topic":{"name":"projects/fleet-project/topics/top"},` +
					`"updateMask":"message_retention_duration"}`,
				`DELETE /pubsub.googleapis.com/v1/projects/fleet-project/topics/top`,
			},
		},
		"id in a wrapper, long-running operation without the resource": {
			token: "spanner/v1:Instance", answer: `{"name":"projects/p/instances/i/operations/o"}`, polled: `{"done":true}`,
			first:  `{"instanceId":"i1","name":"projects/p/instances/i1","config":"c","displayName":"d","nodeCount":1}`,
			second: `{"instanceId":"i1","name":"projects/p/instances/i1","config":"c","displayName":"d","nodeCount":2}`,
			states: []string{`{"displayName":"d","nodeCount":1}`, `{"displayName":"d","nodeCount":2}`},
			want: []string{
				`POST /spanner.googleapis.com/v1/projects/fleet-project/instances {"instance":{"config":"c","displayName":"d",` +
					`"name":"projects/p/instances/i1","nodeCount":1},"instanceId":"i1"}`,
				`PATCH /spanner.googleapis.com/v1/projects/fleet-project/instances/i1 {"fieldMask":"nodeCount","instance":{"nodeCount":2}}`,
				`DELETE /spanner.googleapis.com/v1/projects/fleet-project/instances/i1`,
			},
			wantPoll: "/spanner.googleapis.com/v1/projects/p/instances/i/operations/o",
		},
		"merge patch with a null, project in the query": {
			token: "storage/v1:Bucket", first: `{"name":"logs","labels":{"a":"1","b":"2"}}`, second: `{"name":"logs","labels":{"b":"3"}}`,
			answer: `{}`,
			states: []string{`{"name":"logs","labels":{"a":"1","b":"2"}}`, `{"name":"logs","labels":{"b":"3"}}`},
			want: []string{
				`POST /storage.googleapis.com/storage/v1/b?project=fleet-project {"labels":{"a":"1","b":"2"},"name":"logs"}`,
				`PATCH /storage.googleapis.com/storage/v1/b/logs {"labels":{"a":null,"b":"3"},"name":"logs"}`,
				`DELETE /storage.googleapis.com/storage/v1/b/logs`,
			},
		},
		"labels that only a setter sets, and a link to another host": {
			token: "compute/v1:GlobalAddress", first: `{"name":"a","labels":{"k":"v"}}`, second: `{"name":"a","labels":{"k":"v"}}`,
			answer: `{"name":"o","status":"RUNNING","selfLink":"https://elsewhere.invalid/compute/v1/projects/p/global/operations/o"}`,
			polled: `{"status":"DONE"}`,
			states: []string{`{"name":"a","labelFingerprint":"AA==",` +
				`"selfLink":"https://www.googleapis.com/compute/v1/projects/fleet-project/global/addresses/a"}`,
				`{"name":"a","labels":{"k":"v"},"selfLink":"https://www.googleapis.com/compute/v1/projects/fleet-project/global/addresses/a"}`},
			want: []string{
				`POST /compute.googleapis.com/compute/v1/projects/fleet-project/global/addresses {"labels":{"k":"v"},"name":"a"}`,
				`POST /compute.googleapis.com/compute/v1/projects/fleet-project/global/addresses/a/setLabels {"labelFingerprint":"AA==",` +
					`"labels":{"k":"v"}}`,
				`DELETE /compute.googleapis.com/compute/v1/projects/fleet-project/global/addresses/a`,
			},
			wantPoll: "/compute.googleapis.com/compute/v1/projects/p/global/operations/o",
		},
		"synchronous create, update by a DNS operation": {
			token: "dns/v1:ManagedZone", first: `{"name":"z","description":"a"}`, second: `{"name":"z","description":"b"}`,
			answer: `{"id":"7","status":"pending"}`, polled: `{"status":"done"}`,
			states: []string{`{"name":"z","description":"a"}`, `{"name":"z","description":"b"}`},
			want: []string{
				`POST /dns.googleapis.com/dns/v1/projects/fleet-project/managedZones {"description":"a","name":"z"}`,
				`PATCH /dns.googleapis.com/dns/v1/projects/fleet-project/managedZones/z {"description":"b","name":"z"}`,
				`DELETE /dns.googleapis.com/dns/v1/projects/fleet-project/managedZones/z`,
			},
			wantPoll: "/dns.googleapis.com/dns/v1/projects/fleet-project/managedZones/z/operations/7",
		},
	} {
		t.Run(name, func(t *testing.T) {
			api, _, _ := strings.Cut(tc.token, "/")
			w := scripted(t, replay(tc.answer, tc.polled, tc.states...), withQuirks(t, api, tc.quirks))
			w.declare(tc.token, "x").up(tc.first).up(tc.second).destroy()
			if tc.wantPoll != "" && !slices.ContainsFunc(w.calls, func(c call) bool { return c.path == tc.wantPoll }) {
				t.Errorf("%s was not polled: %v", tc.wantPoll, w.calls)
			}
			w.wantWrites(tc.want...)
		})
	}
}

func TestOperationThatEndsInAnError(t *testing.T) {
	for token, tc := range map[string]struct{ inputs, answer, polled string }{
		"compute/v1:Network": {`{}`, `{"name":"o"}`,
			`{"status":"DONE","httpErrorStatusCode":503,"error":{"errors":[{"code":"X","message":"out of stock"}]}}`},
		"run/v2:Job": {`{"location":"l","template":{"template":{}}}`, `{"done":true,"error":{"code":8,"message":"out of stock"}}`,
			``},
		"container/v1:Cluster": {`{"location":"l"}`, `{"name":"o"}`, `{"status":"DONE","statusMessage":"out of stock"}`},
		"sqladmin/v1:Instance": {`{}`, `{"name":"o"}`, `{"status":"DONE","error":{"errors":[{"message":"out of stock"}]}}`},
		"spanner/v1:Instance": {`{"name":"n","config":"c","displayName":"d"}`, `{"name":"operations/o"}`,
			`{"done":true,"error":{"message":"out of stock"}}`},
		"compute/alpha:Firewall": {`{"sourceTags":["a"]}`, `{"status":"DONE","error":{"errors":[{"message":"out of stock"}]}}`, ``},
	} {
		t.Run(token, func(t *testing.T) {
			w := scripted(t, replay(tc.answer, tc.polled))
			r := w.declare(token, "x")
			err := r.try(tc.inputs)
			if wantError(t, err, "out of stock"); !isFailure(err) || r.state != nil || len(w.writes()) != 1 {
				t.Errorf("got %v and %v", err, r.state)
			}
		})
	}
}

// namer is a server that picks names, and can lose the reply to a create.
type namer struct {
	holder, prefix string
	items          []value.Value
	lose           bool
}

func (n *namer) answer(c call) reply {
	switch {
	case c.verb == http.MethodPost:
		item := c.body.With(value.Keys("name"), value.String(n.prefix+strings.Repeat("7", len(n.items)+1)))
		n.items = append(n.items, item)
		if n.lose {
			return reply{}
		}
		return ok(item.String())
	case strings.HasSuffix(c.path, "7"):
		return ok(n.items[strings.Count(c.path, "7")-1].String())
	}
	return ok(value.Object{n.holder: value.List(n.items...)}.Value().String())
}

func TestServerPicksTheName(t *testing.T) {
	const inputs = `{"displayName":"pager"}`
	t.Run("a stamp settles a lost reply", func(t *testing.T) {
		server := &namer{holder: "dashboards", prefix: "projects/42/dashboards/"}
		w := scripted(t, server.answer, withQuirks(t, "monitoring", ""))
		first := w.declare("monitoring/v1:Dashboard", "a").up(inputs)
		server.lose = true
		second := w.declare("monitoring/v1:Dashboard", "b").up(inputs)
		if first.state.ID != "v1/projects/fleet-project/dashboards/7" || second.state.ID != first.state.ID+"7" || len(server.items) != 2 {
			t.Errorf("made %s and %s out of %v", first.state.ID, second.state.ID, server.items)
		}
	})
	t.Run("without one it never guesses", func(t *testing.T) {
		server := &namer{holder: "group", prefix: "projects/42/groups/"}
		w := scripted(t, server.answer)
		w.declare("monitoring/v3:Group", "a").up(inputs)
		server.lose = true
		r := w.declare("monitoring/v3:Group", "b")
		m := r.mutation(inputs)
		if err := r.perform(t.Context(), m); err == nil || isFailure(err) {
			t.Fatalf("the outcome is not known: %v", err)
		}
		ambiguous, _ := errors.AsType[*provider.AmbiguousError](r.recover(m))
		if ambiguous == nil || !slices.Equal(ambiguous.Candidates, []string{"projects/fleet-project/groups/77"}) || len(server.items) != 2 {
			t.Errorf("got %v with %v", ambiguous, server.items)
		}
	})
}

func TestOneChangeAtATime(t *testing.T) {
	for _, scope := range []string{"api", "type", "parent"} {
		t.Run(scope, func(t *testing.T) { testOneChangeAtATime(t, scope) })
	}
}

func testOneChangeAtATime(t *testing.T, scope string) {
	var running atomic.Int32
	var made sync.Map
	w := scripted(t, func(c call) reply {
		_, exists := made.Load(c.path)
		switch {
		case c.verb == http.MethodPost:
			if running.Add(1) > 1 {
				t.Error("two operations ran on one instance")
			}
			made.Store(c.path+"/"+c.body.Get("name").Text(), true)
			return ok(`{"name":"o"}`)
		case strings.Contains(c.path, "/operations/"):
			running.Add(-1)
			return ok(`{"status":"DONE"}`)
		case exists:
			return ok(`{}`)
		}
		return refuse(404, "notFound")
	}, withQuirks(t, "sqladmin", "all: {limits: {"+scope+": 1}}"))
	var group sync.WaitGroup
	for _, name := range strings.Split("abcdefgh", "") {
		r := w.declare("sqladmin/v1:Database", name)
		m := r.mutation(`{"instance":"db"}`)
		group.Go(func() {
			if err := r.perform(t.Context(), m); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestProjectQuirks(t *testing.T) {
	w := scripted(t, replay(`{}`, ``, `{"location":"US"}`),
		withQuirks(t, "storage", "versions: {v1: {types: {Bucket: {replace: [location], caseless: [location]}}}}"))
	r := w.declare("storage/v1:Bucket", "b").up(`{"location":"us"}`)
	r.wantPlan(`{"location":"US"}`)
	r.wantPlan(`{"location":"eu","storageClass":"COLDLINE"}`, "location!", "storageClass")

	_, err := offline(t, withQuirks(t, "storage", "all:\n  replaces: [location]")).declare("storage/v1:Bucket", "b").check(`{}`)
	wantError(t, err, "storage.yaml:2", `did you mean "replace"`)
}

func TestAMisspeltQuirkIsPointedOut(t *testing.T) {
	const quirks = `
types:
  Buckit: {replace: [location]}
  Bucket: {caseless: [location, "cors[*].orign", labels.any], setters: [{method: pach, sets: [{path: rpo}]}]}
versions: {v2: {types: {Later: {}}}}`
	checked, err := offline(t, withQuirks(t, "storage", quirks)).declare("storage/v1:Bucket", "b").check(`{}`)
	if err != nil || len(checked.Warnings) != 3 {
		t.Fatalf("got %q and %v", checked.Warnings, err)
	}
	for i, want := range []string{
		"storage.yaml: storage/v1 has no type Buckit (did you mean Bucket?)",
		"storage.yaml: storage/v1:Bucket has no field cors[*].orign (did you mean origin?)",
		"storage.yaml: storage/v1:Bucket has no method pach (did you mean patch?)",
	} {
		if !strings.Contains(checked.Warnings[i], want) {
			t.Errorf("got %q, want %q", checked.Warnings[i], want)
		}
	}
}

func TestQuirksThatOverruleTheDocument(t *testing.T) {
	const first, second = `{"location":"l","kmsKey":"one"}`, `{"location":"l","kmsKey":"two"}`
	scripted(t, replay(`{"done":true}`, ``, first)).declare("file/v1:Backup", "b").up(first).wantPlan(second, "kmsKey!")

	gone, live := false, replay(`{"done":true}`, ``, first)
	w := scripted(t, func(c call) reply {
		if gone {
			return refuse(410, "deleted")
		}
		return live(c)
	}, withQuirks(t, "file", "types: {Backup: {mutable: [kmsKey], missing: [410]}}"))
	r := w.declare("file/v1:Backup", "b").up(first)
	r.wantPlan(second, "kmsKey")
	gone = true
	if object, err := w.Provider.Read(t.Context(), provider.Stored{URN: r.urn, Object: *r.state}); object != nil || err != nil {
		t.Errorf("a 410 read as %v and %v", object, err)
	}
}

func TestOtherWaysOfNaming(t *testing.T) {
	for token, tc := range map[string]struct{ inputs, want string }{
		"iam/v1:ServiceAccount": {`{"accountId":"builder"}`,
			"v1/projects/fleet-project/serviceAccounts/builder@fleet-project.iam.gserviceaccount.com"},
		"cloudtasks/v2:Queue": {`{"name":"projects/other-project/locations/us-central1/queues/q"}`,
			"v2/projects/other-project/locations/us-central1/queues/q"},
		"dataproc/v1:Cluster": {`{"clusterName":"c1","region":"us-central1"}`,
			"v1/projects/fleet-project/regions/us-central1/clusters/c1"},
		"cloudresourcemanager/v2:Folder": {`{"parent":"organizations/1","displayName":"team"}`, "v2/folders/"},
	} {
		t.Run(token, func(t *testing.T) {
			r := emulated(t).declare(token, "x").up(tc.inputs)
			if !strings.HasPrefix(r.state.ID, tc.want) {
				t.Errorf("the id is %s, want %s", r.state.ID, tc.want)
			}
			made := r.state
			r.state = must(r.lookup(made.ID))(t)
			if r.state.Identity != made.Identity {
				t.Errorf("found %s, want %s", r.state.Identity, made.Identity)
			}
			r.wantPlan(r.state.Inputs.Value().String())
			r.destroy()
		})
	}
}
