package services_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// sqlInstance declares an instance with as many databases as users.
func sqlInstance(children int) step {
	declared := map[string]map[string]any{
		"main sqladmin/v1:Instance": {"databaseVersion": "POSTGRES_16", "rootPassword": "root-canary",
			"settings": map[string]any{"tier": "db-f1-micro"}},
	}
	for i := range children {
		declared[fmt.Sprintf("db%d sqladmin/v1:Database", i)] = map[string]any{"instance": "${main.name}"}
		declared[fmt.Sprintf("user%d sqladmin/v1:User", i)] = map[string]any{"instance": "${main.name}", "password": "user-canary"}
	}
	return step{Declare: declared}
}

// wantOneAtATime checks that no write went out before the operation of the last had been polled.
func (w *world) wantOneAtATime(writes int) {
	running := ""
	for _, r := range w.cloud.Requests() {
		switch {
		case strings.HasSuffix(r.Method, ".operations.get"):
			running = ""
		case r.Verb == http.MethodGet:
		case running != "" || r.Status != http.StatusOK:
			w.fail("%s got %d while %q ran", r.Method, r.Status, running)
		default:
			running = r.Method
			writes--
		}
	}
	if writes != 0 {
		w.fail("the count of writes is off by %d", -writes)
	}
}

func TestCloudSQLTakesOneOperationAtATime(t *testing.T) {
	w := newWorld(t)
	w.take(sqlInstance(8))
	w.wantOneAtATime(17)
	w.destroy()
	w.wantOneAtATime(17)
}

func TestCloudSQLTellsBusyFromTaken(t *testing.T) {
	w := newWorld(t)
	w.cloud.Inject(emulator.Fault{Method: "*.databases.insert", Count: 3, Status: http.StatusConflict, Reason: "operationInProgress"})
	w.take(sqlInstance(1))
	if left := w.cloud.Faults(); len(left) > 0 {
		t.Errorf("the instance was never busy: %v", left)
	}
	taken := w.records(w.stack)["db0"].Object.Inputs
	w.stack, w.program = w.newStack(), program{"twin": {token: "google-native:sqladmin/v1:Database", inputs: taken}}
	w.take(step{Fails: "already exists", Calls: []string{}})
}

func TestCloudSQLPasswordsAreSecretUnasked(t *testing.T) {
	w := newWorld(t)
	w.take(sqlInstance(1))
	w.take(step{Set: map[string]any{"user0.password": "next-canary"}, Plan: []string{"update user0 password"}})
	sent := false
	for _, r := range w.cloud.Requests() {
		sent = sent || r.Verb == http.MethodPut && strings.Contains(r.Body, "next-canary")
		if strings.Contains(r.Path+r.Query.Encode(), "canary") {
			t.Errorf("a password is in the URL of %s", r.Method)
		}
	}
	if !sent {
		t.Error("the new password was not sent")
	}
	records := w.records(w.stack)
	for name, field := range map[string]string{"main": "rootPassword", "user0": "password"} {
		if object := records[name].Object; !object.Inputs[field].IsSecret() || !object.Outputs[field].IsSecret() {
			t.Errorf("%s.%s is not secret", name, field)
		}
	}
}
