package recording

import (
	"strings"
	"testing"
)

const (
	secrets = "https://secretmanager.googleapis.com/v1/projects/${projectId}/secrets"
	key     = secrets + "/key-${uniqueId}"
	named   = `"name":"projects/${projectNumber}/secrets/key-${uniqueId}","versionDestroyTtl":"86400s"`
)

func entry(call, body, status, reply string) string {
	return call + "\nUser-Agent: other\n\n" + body + "\n\n" + status + "\nServer: test\n\n" + reply + "\n\n---\n\n"
}

func sampleLog() string {
	return entry("GET "+key, "", "404 Not Found", `{"error":{"code":404}}`) +
		entry("PUT https://pubsub.googleapis.com/v1/projects/${projectId}/topics/other", `{}`, "200 OK", `{}`) +
		entry("POST "+secrets+"?alt=json&secretId=key-${uniqueId}", `{"labels":{"tier":"a"},"version_destroy_ttl":"86400s"}`, "200 OK", `{}`) +
		entry("GET "+key, "", "200 OK", `{`+named+`,"labels":{"tier":"a"},"etag":"1"}`) +
		entry("GET "+key, "", "200 OK", `{`+named+`,"labels":{"tier":"a"},"etag":"2"}`) +
		entry("PATCH "+key+"?updateMask=labels,version_aliases", `{"labels":{"tier":"b"}}`, "200 OK", `{}`) +
		entry("GET "+key, "", "200 OK", `{`+named+`,"labels":{"tier":"b"}}`) +
		entry("DELETE "+key, "", "200 OK", `{}`)
}

func TestASoundLogPasses(t *testing.T) {
	got, err := Replay(t.Context(), "secretmanager-secret-sample.log", sampleLog())
	if want := (Result{Module: "secretmanager/v1", Type: "Secret", Updates: 1, Deleted: true}); err != nil || got != want {
		t.Fatalf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestACorruptedLogFails(t *testing.T) {
	for name, tc := range map[string]struct{ old, new, want string }{
		"the create's verb":   {"POST ", "PUT ", "no subject"},
		"the create's path":   {"secrets?", "secretz?", "no subject"},
		"the id's parameter":  {"secretId=", "secretName=", "create:"},
		"the id":              {"secretId=key", "secretId=lock", "create:"},
		"another parameter":   {"alt=json", "force=true", "the create has the parameters"},
		"a field of the body": {"version_destroy_ttl", "destroy_ttl", "no such field"},
		"the first read":      {`"version_destroy_ttl":"86400s"`, `"version_destroy_ttl":"90000s"`, "versionDestroyTtl was sent as"},
		"a later read":        {`"a"},"etag":"2"`, `"z"},"etag":"2"`, "labels.tier has drifted"},
		"the update's verb":   {"PATCH ", "PUT ", "is no method"},
		"the update's mask":   {"updateMask=labels,", "updateMask=", "the update's mask holds labels.tier"},
		"the update's result": {named + `,"labels":{"tier":"b"}`, named + `,"labels":{"tier":"c"}`, "update 1"},
		"the delete's verb":   {"DELETE ", "POST ", "is no method"},
		"the delete's path":   {"DELETE " + key, "DELETE " + secrets + "/stranger", "never made"},
		"broken JSON":         {`"etag":"1"}`, `"etag":`, "broken JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Replay(t.Context(), "secretmanager-secret.log", strings.Replace(sampleLog(), tc.old, tc.new, 1))
			if err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Fatalf("got %v, want an error with %q", err, tc.want)
			}
		})
	}
}

func TestALogWithNoSubjectFails(t *testing.T) {
	for file, log := range map[string]string{"compute-network.log": sampleLog(), "pubsub-secret.log": sampleLog(),
		"secretmanager-secret.log": ""} {
		if _, err := Replay(t.Context(), file, log); err == nil || !strings.Contains(err.Error(), "no subject") {
			t.Errorf("%s: got %v", file, err)
		}
	}
}
