package google_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	databaseType = "sqladmin/v1:Instance"
	bucketType   = "storage/v1:Bucket"
	cacheType    = "redis/v1:Instance"
)

func database(tier, label string) string {
	return fmt.Sprintf(`{"name":"db","region":"us-central1","settings":{"tier":%q,"userLabels":{"v":%q}}}`, tier, label)
}

func cache(size int, more ...string) string {
	return fmt.Sprintf(`{"instanceId":"c","location":"europe-west1","tier":"BASIC","memorySizeGb":%d%s}`, size, strings.Join(more, ""))
}

func (w *world) inject(f emulator.Fault) { w.backend.(*emulator.Server).Inject(f) }

func (w *world) clearFaults() { w.backend.(*emulator.Server).ClearFaults() }

// meddle changes an object as someone else would.
func (w *world) meddle(name string, fields map[string]any) {
	w.t.Helper()
	if err := w.backend.(*emulator.Server).Edit(name, fields); err != nil {
		w.t.Fatal(err)
	}
}

// meddleAfterWrite makes a change between the next write and the first read of the object after it.
func (w *world) meddleAfterWrite(name string, fields map[string]any) {
	written, done := false, false
	w.setTamper(func(c call, pass func(call) reply) reply {
		if written && !done && c.verb == http.MethodGet && strings.HasSuffix(c.path, name) {
			done = true
			w.meddle(name, fields)
		}
		written = written || c.verb != http.MethodGet
		return pass(c)
	})
}

// apply is up without the check of the next plan.
func (r *resource) apply(inputs string) *resource {
	r.t.Helper()
	if err := r.try(inputs); err != nil {
		r.t.Fatal(err)
	}
	return r
}

// wantDrift checks that the plan changes the paths however often the object is read, and that an up mends them.
func (r *resource) wantDrift(inputs string, paths ...string) {
	r.t.Helper()
	stored := *r.state
	r.wantPlan(inputs, paths...)
	r.state.Inputs = stored.Inputs // as if the fresh read had been stored for an unchanged resource
	r.wantPlan(inputs, paths...)
	r.wantPlan(inputs, paths...)
	r.up(inputs)
}

func TestChangeDuringTheWriteOfAnotherField(t *testing.T) {
	w := emulated(t)
	r := w.declare(databaseType, "db").up(database("small", "a"))
	theirs := map[string]any{"settings.settingsVersion": "99", "settings.tier": "large"}
	w.inject(emulator.Fault{Method: "sqladmin.instances.patch", Edit: theirs})
	r.apply(database("small", "b")).wantDrift(database("small", "b"), "settings.tier")
}

func TestChangeBeforeTheFirstRead(t *testing.T) {
	const rule = `{"name":"logs","lifecycle":{"rule":[{"action":{"type":"Delete"},"condition":{"age":30}}]}}`
	for name, tc := range map[string]struct {
		token, before, after, object string
		edit                         map[string]any
		want                         string
	}{
		"create by an operation": {
			databaseType, "", database("small", "a"), "instances/db",
			map[string]any{"settings.tier": "large"}, "settings.tier",
		},
		"update by an operation": {
			databaseType, database("tiny", "a"), database("small", "a"), "instances/db",
			map[string]any{"settings.tier": "large"}, "settings.tier",
		},
		"operation with a result": {cacheType, cache(1), cache(2), "instances/c", map[string]any{"memorySizeGb": 7}, "memorySizeGb"},
		"create with an answer": {
			bucketType, "", `{"name":"logs","storageClass":"NEARLINE"}`, "b/logs",
			map[string]any{"storageClass": "COLDLINE"}, "storageClass",
		},
		"field inside an element": {
			bucketType, "", rule, "b/logs",
			map[string]any{"lifecycle.rule": decoded(`[{"action":{"type":"Delete"},"condition":{"age":30,"isLive":true}}]`)},
			"lifecycle.rule[0].condition.isLive",
		},
		"first of several calls": {
			reservationType, reservation(1, sharedWith("project-x")), reservation(2, sharedWith("project-y")), "reservations/r",
			map[string]any{"shareSettings.projectMap.123": decoded(`{"projectId":"123"}`)},
			"shareSettings.projectMap.123",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := emulated(t)
			r := w.declare(tc.token, "x")
			if tc.before != "" {
				r.up(tc.before)
			}
			w.meddleAfterWrite(tc.object, tc.edit)
			r.apply(tc.after).wantDrift(tc.after, tc.want)
		})
	}
}

func TestChangeBeforeARecovery(t *testing.T) {
	w := emulated(t)
	r := w.declare(databaseType, "db").up(database("small", "a"))
	settle := r.interrupt(database("small", "b"), true)
	w.meddle("instances/db", map[string]any{"settings.tier": "large"})
	if err := settle(); err != nil {
		t.Fatal(err)
	}
	r.wantDrift(database("small", "b"), "settings.tier")
}

func TestRecordWithoutABaseline(t *testing.T) {
	w := emulated(t)
	const inputs = `{"name":"logs","location":"eu","storageClass":"NEARLINE"}`
	r := w.declare(bucketType, "b").up(inputs)
	delete(r.state.Private, "baseline")
	r.wantPlan(inputs)

	// The last release took a change during a write into the outputs.
	w.meddle("b/logs", map[string]any{"storageClass": "COLDLINE"})
	delete(r.state.Private, "baseline")
	r.state.Outputs["storageClass"] = value.String("COLDLINE")
	r.wantDrift(inputs, "storageClass")
}

func TestRewrittenValueIsNoDrift(t *testing.T) {
	for name, tc := range map[string]struct{ token, inputs, other, field, shown string }{
		"by an answer":    {bucketType, `{"name":"logs","rpo":"x"}`, `{"name":"logs","rpo":"x","labels":{"a":"2"}}`, "rpo", "ASYNC_TURBO"},
		"by an operation": {databaseType, database("small", "a"), database("small", "b"), "settings.tier", "SMALL"},
	} {
		t.Run(name, func(t *testing.T) {
			w := emulated(t)
			shown := tc.shown
			w.setTamper(func(c call, pass func(call) reply) reply { return edit(pass(c), tc.field, value.String(shown)) })
			r := w.declare(tc.token, "x").up(tc.inputs).up(tc.other)
			shown = "another"
			r.wantPlan(tc.other, tc.field)
			shown = tc.shown
			r.wantPlan(tc.other)
		})
	}
}

func TestFieldThatACreatePassesOverIsDrift(t *testing.T) {
	w := emulated(t)
	const inputs = `{"name":"logs","storageClass":"NEARLINE","versioning":{"enabled":true}}`
	w.setTamper(func(c call, pass func(call) reply) reply {
		if c.verb == http.MethodPost {
			c.body = tree(`{"name":"logs"}`).Value()
		}
		return pass(c)
	})
	w.declare(bucketType, "b").apply(inputs).wantDrift(inputs, "storageClass", "versioning")
}

func TestAdditionsAndOrder(t *testing.T) {
	type subject struct{ token, object, inputs string }
	firewall := subject{"compute/v1:Firewall", "firewalls/f",
		`{"name":"f","sourceRanges":["10.0.0.0/8"],"allowed":[{"IPProtocol":"tcp"},{"IPProtocol":"udp"}]}`}
	service := subject{"run/v2:Service", "services/s",
		`{"serviceId":"s","location":"us-central1","template":{"containers":[{"image":"i","args":["a","b"],"startupProbe":{}}]}}`}
	policy := subject{"compute/v1:SecurityPolicy", "securityPolicies/p",
		`{"name":"p","rules":[{"priority":5,"action":"deny(403)","match":{"expr":{"expression":"true"}}}]}`}
	pulled := subject{"pubsub/v1:Subscription", "subscriptions/sub", `{"subscriptionId":"sub","topic":"projects/` + project + `/topics/jobs",
		"pushConfig":{},"retryPolicy":{}}`}
	const first = "template.containers[0]."
	for name, tc := range map[string]struct {
		subject
		path, value, want string
	}{
		"element":            {firewall, "sourceRanges", `["10.0.0.0/8","0.0.0.0/0"]`, "sourceRanges"},
		"key, unordered":     {firewall, "allowed", `[{"IPProtocol":"udp","ports":["53"]},{"IPProtocol":"tcp"}]`, "allowed[1].ports"},
		"key":                {service, first + "command", `["sh"]`, first + "command"},
		"empty object":       {service, first + "livenessProbe", `{}`, first + "livenessProbe"},
		"lost empty object":  {service, first + "startupProbe", `null`, first + "startupProbe"},
		"changed default":    {service, first + "resources.limits.memory", `"8Gi"`, first + "resources"},
		"order":              {service, first + "args", `["b","a"]`, first + "args[0] " + first + "args[1]"},
		"in an empty object": {pulled, "pushConfig.pushEndpoint", `"https://a.test"`, "pushConfig.pushEndpoint"},
		"key of a rule":      {policy, "rules[0].preview", `true`, "rules[0].preview"},
	} {
		t.Run(name, func(t *testing.T) {
			w := emulated(t)
			w.declare("pubsub/v1:Topic", "t").up(`{"topicId":"jobs"}`)
			r := w.declare(tc.token, "x").up(tc.inputs)
			path := must(value.ParsePath(tc.path))(t)
			edited := r.state.Outputs.With(path, must(value.ParseJSON([]byte(tc.value)))(t))
			w.meddle(tc.object, map[string]any{path.Top(): decoded(string(edited[path.Top()].JSON()))})
			r.wantDrift(tc.inputs, strings.Fields(tc.want)...)
		})
	}
}

func TestWhatOthersMaySetIsNoDrift(t *testing.T) {
	w := emulated(t)
	const inputs = `{"name":"f","sourceRanges":["10.0.0.0/8","11.0.0.0/8"],"allowed":[{"IPProtocol":"tcp"}]}`
	r := w.declare("compute/v1:Firewall", "f").up(inputs)
	w.meddle("firewalls/f", map[string]any{"description": "theirs", "sourceRanges": decoded(`["11.0.0.0/8","10.0.0.0/8"]`)})
	r.wantPlan(inputs)
}

func TestRemovalThatTheServicePassesOver(t *testing.T) {
	const bare = `{"name":"logs","cors":[{"method":["GET"]}]}`
	for path, tc := range map[string]struct{ with, field string }{
		"versioning":     {`{"name":"logs","cors":[{"method":["GET"]}],"versioning":{"enabled":true}}`, "versioning"},
		"cors[0].origin": {`{"name":"logs","cors":[{"method":["GET"],"origin":["*"]}]}`, "cors"},
		"labels.a":       {`{"name":"logs","cors":[{"method":["GET"]}],"labels":{"a":"1"}}`, "labels"},
	} {
		w := emulated(t)
		r := w.declare(bucketType, "b").up(tc.with)
		w.inject(emulator.Fault{Method: "storage.buckets.patch", IgnoreField: tc.field})
		wantError(t, r.try(bare), path, "accepted its removal")
		r.wantPlan(bare, path)
		if r.up(bare); !w.server("GET", bucketsURL+"/logs", "").At(must(value.ParsePath(path))(t)).IsZero() {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestRemovalThatLeavesADefault(t *testing.T) {
	w := emulated(t)
	const bare = `{"name":"logs"}`
	r := w.declare(bucketType, "b").up(`{"name":"logs","storageClass":"NEARLINE"}`).up(bare)
	r.up(`{"name":"logs","storageClass":"STANDARD"}`).up(bare)

	// A default that no rule knows costs one failure. A label is never a default.
	r.up(`{"name":"logs","rpo":"SOME_DEFAULT"}`)
	w.inject(emulator.Fault{Method: "storage.buckets.patch", IgnoreField: "rpo", Count: 2})
	wantError(t, r.try(bare), "rpo", "the service's default")
	r.up(bare).up(`{"name":"logs","labels":{"a":"1"}}`)
	w.inject(emulator.Fault{Method: "storage.buckets.patch", IgnoreField: "labels", Count: emulator.Always})
	for range 2 {
		wantError(t, r.try(bare), "labels.a", "accepted its removal")
	}
}

func TestImportedDefaultsCanBeDropped(t *testing.T) {
	w := emulated(t)
	const bare = `{"name":"logs"}`
	r := w.declare(bucketType, "b").up(`{"name":"logs","rpo":"SOME_DEFAULT"}`)
	r.state = must(r.lookup("logs"))(t)
	w.inject(emulator.Fault{Method: "storage.buckets.patch", IgnoreField: "rpo"})
	r.up(bare).up(`{"name":"logs","rpo":"OURS"}`)
	w.inject(emulator.Fault{Method: "storage.buckets.patch", IgnoreField: "rpo"})
	wantError(t, r.try(bare), "accepted its removal")
}

func TestPlanWarnsOfAFieldThatCannotBeUnset(t *testing.T) {
	const instance = `{"name":"db","settings":{"tier":"small"%s}}`
	r := emulated(t).declare(databaseType, "db").up(fmt.Sprintf(instance, `,"dataDiskSizeGb":50`))
	if got := r.wantPlan(fmt.Sprintf(instance, "")).Warnings; len(got) != 1 || !strings.Contains(got[0], "settings.dataDiskSizeGb") {
		t.Errorf("the warnings are %q", got)
	}
}

func TestFailedUpdateStaysAProblem(t *testing.T) {
	rollout := emulator.Fault{Method: "redis.*.patch", FailOperation: true, KeepWrite: true, Message: "the rollout failed"}
	named := cache(1, `,"displayName":"n"`)
	for name, tc := range map[string]struct {
		after, mask string
		crash       bool
	}{
		"change":        {cache(2, `,"displayName":"n"`), "memorySizeGb", false},
		"removal":       {cache(1), "displayName", false},
		"in a recovery": {cache(2, `,"displayName":"n"`), "memorySizeGb", true},
	} {
		t.Run(name, func(t *testing.T) {
			w := emulated(t)
			r := w.declare(cacheType, "c").up(named)
			w.inject(rollout)
			if tc.crash {
				wantError(t, r.interruptWait(tc.after)(), "the rollout failed")
			} else {
				wantError(t, r.try(tc.after), "the rollout failed")
			}
			w.inject(emulator.Fault{Method: "redis.*.patch", Status: 500, Count: emulator.Always})
			if err := r.try(tc.after); !isFailure(err) {
				t.Fatalf("the repair was to fail: %v", err)
			}
			w.clearFaults()
			if r.wantPlan(tc.after); r.state.Problem == "" {
				t.Fatal("the failure is forgotten")
			}
			w.writes()
			r.up(tc.after)
			if sent := w.writes(); len(sent) != 1 || sent[0].query.Get("updateMask") != tc.mask || r.state.Problem != "" {
				t.Errorf("the repair sent %v, and left the problem %q", sent, r.state.Problem)
			}
		})
	}
}

func TestFailedUpdateIsNeverRepairedByAReplacement(t *testing.T) {
	w := emulated(t)
	const bare = `{"name":"d","zone":"us-central1-a"}`
	r := w.declare("compute/v1:Disk", "d").up(`{"name":"d","zone":"us-central1-a","labels":{"a":"1"}}`)
	w.inject(emulator.Fault{Method: "compute.disks.setLabels", FailOperation: true, KeepWrite: true})
	if err := r.try(bare); !isFailure(err) || r.state.Problem == "" {
		t.Fatalf("got %v and %v", err, r.state)
	}
	r.wantPlan(bare)
	r.up(bare)
}

func TestBaselineKeepsSecrets(t *testing.T) {
	w := emulated(t)
	const inputs = `{"serviceId":"s","location":"us-central1",
		"template":{"containers":[{"image":"i","env":[{"name":"K","value":{"$secret":"canary"}}]}]}}`
	r := w.declare("run/v2:Service", "s").up(inputs)
	for _, object := range []*provider.Object{r.state, r.up(strings.Replace(inputs, `"i"`, `"j"`, 1)).state} {
		if baseline := object.Private["baseline"]; !baseline.HasSecret() || strings.Contains(baseline.String(), "canary") {
			t.Errorf("the baseline is %s", baseline)
		}
	}
}
