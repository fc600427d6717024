package google_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const globalPath = "/compute.googleapis.com/compute/v1/projects/" + project + "/global"

// linked adds the selfLink that Compute's reads have.
func linked(answer func(call) reply) func(call) reply {
	return func(c call) reply {
		if path, ok := strings.CutPrefix(c.path, "/compute.googleapis.com"); ok && c.verb == http.MethodGet {
			return edit(answer(c), "selfLink", value.String("https://www.googleapis.com"+path))
		}
		return answer(c)
	}
}

func TestWaysOfUpdating(t *testing.T) {
	const (
		done     = `{"status":"DONE","done":true}`
		instance = "POST /compute.googleapis.com/compute/v1/projects/" + project + "/zones/us-central1-a/instances/x/"
		cluster  = "PUT /container.googleapis.com/v1/projects/" + project + "/locations/l/clusters/x "
		account  = "POST /iam.googleapis.com/v1/projects/" + project + "/serviceAccounts/builder@" + project + ".iam.gserviceaccount.com"
		policy   = "POST " + globalPath + "/securityPolicies/x/"
		last     = `{"action":"allow","priority":2147483647}`
	)
	for name, tc := range map[string]struct {
		token, quirks, first, second string
		states, want                 []string // the reads after each write; the writes after the create
	}{
		"a part with a fingerprint of its own": {
			token: "compute/v1:Instance", first: `{"name":"x"}`, second: `{"name":"x","tags":{"items":["web"],"fingerprint":"AAAA"}}`,
			states: []string{`{"fingerprint":"BBBB","tags":{"fingerprint":"CCCC"}}`, `{"tags":{"items":["web"]}}`},
			want:   []string{instance + `setTags {"fingerprint":"CCCC","items":["web"]}`},
		},
		"a wrapper that takes one change a call": {
			token: "container/v1:Cluster", first: `{"name":"x","location":"l","fleet":{"project":"p"}}`,
			second: `{"name":"x","location":"l","locations":["a"]}`,
			states: []string{`{"fleet":{"project":"p"}}`, `{}`, `{"locations":["a"]}`},
			want:   []string{cluster + `{"update":{"desiredFleet":{}}}`, cluster + `{"update":{"desiredLocations":["a"]}}`},
		},
		"a pair of methods, after the create too": {
			token: "iam/v1:ServiceAccount", first: `{"accountId":"builder","disabled":true}`, second: `{"accountId":"builder"}`,
			states: []string{`{}`, `{"disabled":true}`, `{}`},
			want:   []string{account + ":disable {}", account + ":enable {}"},
		},
		"a list by key, with the service's own element": {
			token:  "compute/v1:SecurityPolicy",
			first:  `{"name":"x","rules":[{"action":"allow","priority":1},{"action":"allow","priority":2}]}`,
			second: `{"name":"x","rules":[{"action":"deny(403)","priority":2},{"action":"allow"}]}`,
			states: append(slices.Repeat([]string{`{"rules":[{"action":"allow","priority":1},{"action":"allow","priority":2},` + last + `]}`}, 3),
				`{"rules":[{"action":"allow"},{"action":"deny(403)","priority":2},`+last+`]}`),
			want: []string{
				policy + `patchRule?priority=2 {"action":"deny(403)","priority":2}`, policy + `addRule {"action":"allow","priority":0}`,
				policy + "removeRule?priority=1",
			},
		},
		"a mask of listed leaves": {
			token:  "cloudtasks/v2:Queue",
			quirks: "all: {update: {paths: [rateLimits.maxConcurrentDispatches], snakeCase: true, maskPrefix: queue.}}",
			first:  `{"name":"x","location":"l"}`, second: `{"name":"x","location":"l","rateLimits":{"maxConcurrentDispatches":2}}`,
			states: []string{`{}`, `{"rateLimits":{"maxConcurrentDispatches":2}}`},
			want: []string{"PATCH /cloudtasks.googleapis.com/v2/projects/" + project + "/locations/l/queues/x" +
				`?updateMask=queue.rate_limits.max_concurrent_dispatches {"rateLimits":{"maxConcurrentDispatches":2}}`},
		},
		"zero, false and empty": {
			token: "compute/v1:Firewall", first: `{"name":"x","sourceTags":["a"],"priority":5,"disabled":true,"description":"d"}`,
			second: `{"name":"x","sourceTags":["a"],"priority":0,"disabled":false,"description":""}`,
			states: []string{`{"sourceTags":["a"],"priority":5,"disabled":true,"description":"d"}`, `{"sourceTags":["a"]}`},
			want:   []string{"PATCH " + globalPath + `/firewalls/x {"description":"","disabled":false,"priority":0}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			api, _, _ := strings.Cut(tc.token, "/")
			w := scripted(t, linked(replay(done, done, tc.states...)), withQuirks(t, api, tc.quirks))
			r := w.declare(tc.token, "x").up(tc.first)
			w.calls = w.writes()[1:]
			r.up(tc.second).wantWrites(tc.want...)
		})
	}
}

func TestZerosReachTheCreate(t *testing.T) {
	const inputs = `{"description":"","disabled":false,"name":"x","priority":0,"sourceTags":["a"]}`
	scripted(t, linked(replay(`{"status":"DONE"}`, ``, `{"sourceTags":["a"]}`))).declare("compute/v1:Firewall",
		"x").up(inputs).wantWrites("POST " + globalPath + "/firewalls " + inputs)
}

func TestAChangeWithNoRouteIsRefusedInThePlan(t *testing.T) {
	for rule, next := range map[string]string{
		"holdsData: false": `next: to make the resource anew, add ReplaceOnChanges("rateLimits.maxDispatchesPerSecond")`,
		"holdsData: true":  "next: set the field back or use IgnoreChanges, or declare a second resource",
	} {
		rules := withQuirks(t, "cloudtasks", "all: {"+rule+", update: {paths: [rateLimits.maxConcurrentDispatches]}}")
		r := scripted(t, replay(`{}`, ``, `{}`), rules).declare("cloudtasks/v2:Queue", "x").up(`{"location":"l"}`)
		_, err := r.diff(`{"location":"l","rateLimits":{"maxDispatchesPerSecond":2}}`)
		wantError(t, err, "rateLimits.maxDispatchesPerSecond", next)
	}
}

func TestWhatCannotBeDeletedIsForgotten(t *testing.T) {
	w := scripted(t, replay(`{}`, ``, `{}`), withQuirks(t, "cloudtasks", "all: {forget: true, replace: [rateLimits]}"))
	r := w.declare("cloudtasks/v2:Queue", "x").up(`{"name":"x","location":"l"}`)
	if warnings := must(r.Plan(t.Context(), provider.PlanRequest{URN: r.urn, Old: r.state}))(t).Warnings; len(warnings) != 1 ||
		!strings.Contains(warnings[0], "only forgets it") {
		t.Errorf("the plan would say %q", warnings)
	}
	_, err := r.diff(`{"name":"x","location":"l","rateLimits":{"maxConcurrentDispatches":2}}`)
	wantError(t, err, "cannot be deleted to free the name")
	w.writes()
	r.destroy()
	w.wantWrites()
}

func TestReadsThatLagBehindACreate(t *testing.T) {
	answers := []reply{refuse(403, "forbidden"), ok(`{}`), refuse(403, "forbidden"), ok(`{}`), refuse(404, "notFound"), ok(`{}`), ok(`{}`),
		ok(`{"uniqueId":"7"}`)}
	w := scripted(t, func(call) (next reply) {
		next, answers = answers[0], answers[1:]
		return next
	})
	r := w.declare("iam/v1:ServiceAccount", "x")
	if err := r.try(`{"accountId":"builder"}`); err != nil || r.state.Outputs["uniqueId"].Text() != "7" {
		t.Fatalf("got %v and %v", err, r.state)
	}
}

func TestBusyIsNotTaken(t *testing.T) {
	answer, refusals := replay(`{"status":"DONE"}`, ``, `{}`), 2
	w := scripted(t, func(c call) reply {
		if c.verb == http.MethodPost && refusals > 0 {
			refusals--
			return refuse(409, "held by another change")
		}
		return answer(c)
	}, withQuirks(t, "sqladmin", "all: {retry: [{status: 409, message: another change}]}"))
	if w.declare("sqladmin/v1:Database", "x").up(`{"instance":"db"}`); len(w.writes()) != 3 {
		t.Error("the create was not sent three times")
	}
}

type hostRecorder struct{ hosts sync.Map }

func (h *hostRecorder) RoundTrip(req *http.Request) (*http.Response, error) {
	h.hosts.Store(req.URL.Host, true)
	return &http.Response{StatusCode: http.StatusNotFound, Body: io.NopCloser(strings.NewReader(refuse(404, "notFound").body))}, nil
}

func TestRegionalHost(t *testing.T) {
	for location, want := range map[string]string{"us-east1": "us-east1-pubsublite", "us-east1-b": "us-east1-pubsublite",
		"a.test@b": "pubsublite"} {
		recorder := &hostRecorder{}
		w := scripted(t, nil, func(o *google.Options) {
			o.Endpoint, o.Transport, o.Getenv = "", recorder, environment("GOOGLE_OAUTH_ACCESS_TOKEN", "test")
		})
		_, err := w.Lookup(t.Context(),
			provider.LookupRequest{URN: w.declare("pubsublite/v1:Topic", "x").urn, ID: "admin/projects/p/locations/" + location + "/topics/t"})
		if _, called := recorder.hosts.Load(want + ".googleapis.com"); err != nil || !called {
			t.Errorf("%s: %s was not called: %v", location, want, err)
		}
	}
}

func TestManyObjectsAreReadByList(t *testing.T) {
	w := emulated(t)
	withQuirks(t, "compute", "all: {listsWhole: true}")(&w.options)
	w.restart()
	var stored []provider.Stored
	for i := range 10 {
		r := w.declare("compute/v1:Network", "x").up(fmt.Sprintf(`{"name":"n%d","mtu":1460,"autoCreateSubnetworks":false}`, i))
		stored = append(stored, provider.Stored{URN: r.urn, Object: *r.state})
	}
	w.server(http.MethodDelete, globalPath+"/networks/n0", "")
	w.server(http.MethodPatch, globalPath+"/networks/n1", `{"mtu":1500}`)
	w.writes()
	results := w.Provider.(provider.BulkReader).ReadAll(t.Context(), stored)
	// One list, and for the object that it lacks a read, a list and a read. A read confirms the drift.
	if len(w.calls) != 5 || results[0] != (provider.ReadResult{}) {
		t.Fatalf("got %v by %v", results[0], w.calls)
	}
	wantJSON(t, results[1].Object.Inputs["mtu"], "1500")
	wantJSON(t, results[9].Object.Inputs["name"], `"n9"`)
}
