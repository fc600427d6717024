package google_test

import (
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/provider"
)

func TestExclusiveFields(t *testing.T) {
	const push, table = `"pushConfig":{"pushEndpoint":"https://example.com"}`, `"bigqueryConfig":{"table":"p.d.t"}`
	const both = `{"topic":"t",` + push + `,` + table + `}`
	r := offline(t).declare("pubsub/v1:Subscription", "x")
	_, err := r.check(both)
	wantError(t, err, "pushConfig: it cannot be set together with bigqueryConfig", "next: remove one")
	must(r.check(`{"topic":"t","pushConfig":{},` + table + `}`))(t)

	r.state = &provider.Object{Inputs: tree(both)}
	must(r.check(both))(t)

	overridden := scripted(t, nil, withQuirks(t, "pubsub", "types: {Subscription: {not: {exclusive: [[pushConfig]]}}}"))
	must(overridden.declare("pubsub/v1:Subscription", "x").check(both))(t)

	_, err = offline(t).declare("firestore/v1:BackupSchedule", "x").
		check(`{"databaseId":"d","dailyRecurrence":{},"weeklyRecurrence":{"day":"MONDAY"}}`)
	wantError(t, err, "together with dailyRecurrence")
}

func TestTimeoutOfAType(t *testing.T) {
	w := scripted(t, nil, withQuirks(t, "pubsub", "types: {Topic: {timeout: 90m}}"))
	for token, want := range map[string]time.Duration{
		"pubsub/v1:Topic": 90 * time.Minute, "pubsub/v1:Schema": 0, "alloydb/v1:Instance": 2 * time.Hour,
	} {
		if got := w.Provider.(provider.Timer).Timeout("google-native:" + token); got != want {
			t.Errorf("%s: got %s, want %s", token, got, want)
		}
	}
}

func TestAMaskNamesDeepFields(t *testing.T) {
	const first = `{"name":"x","location":"l"}`
	const limits = `"rateLimits":{"maxConcurrentDispatches":2},"retryConfig":{"maxAttempts":3}`
	rules := withQuirks(t, "cloudtasks", "all: {update: {deep: [rateLimits.maxConcurrentDispatches]}}")
	w := scripted(t, replay(`{}`, `{}`, `{}`, `{`+limits+`}`), rules)
	r := w.declare("cloudtasks/v2:Queue", "x").up(first)
	w.writes()
	r.up(`{"name":"x","location":"l",` + limits + `}`)
	sent := w.writes()[0].String()
	if !strings.Contains(sent, "rateLimits.maxConcurrentDispatches") || strings.Contains(sent, "retryConfig.") {
		t.Errorf("sent %s", sent)
	}
}

func TestOnlyFreeFormLabelsGetTheRecoveryLabel(t *testing.T) {
	for _, tc := range []struct {
		token, inputs string
		want          bool
	}{
		{"monitoring/v1:Dashboard", `{"displayName":"d"}`, true},
		{"monitoring/v3:NotificationChannel", `{"type":"email","labels":{"email_address":"ops@example.com"}}`, false},
		{"cloudidentity/v1:Group", `{"parent":"customers/c","groupKey":{"id":"g@example.com"},"labels":{"forum":""}}`, false},
	} {
		w := emulated(t)
		w.declare(tc.token, "x").up(tc.inputs)
		if sent := w.writes()[0].String(); strings.Contains(sent, "purlin-create") != tc.want {
			t.Errorf("%s: sent %s", tc.token, sent)
		}
	}
}

func TestAnImmutableFieldDeepInANewStructureReplaces(t *testing.T) {
	rules := withQuirks(t, "cloudtasks", "all: {immutable: [httpTarget.oidcToken.audience]}")
	r := scripted(t, replay(`{}`, ``, `{}`), rules).declare("cloudtasks/v2:Queue", "x").up(`{"location":"l"}`)
	for field, want := range map[string]bool{"audience": true, "serviceAccountEmail": false} {
		changes := must(r.diff(`{"location":"l","httpTarget":{"oidcToken":{"` + field + `":"a"}}}`))(t).Changes
		if len(changes) != 1 || changes[0].Replace != want {
			t.Errorf("%s: got %+v", field, changes)
		}
	}
}
