package google_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestRetryRulesMatchAFailedOperationsStatus(t *testing.T) {
	for _, tc := range []struct{ rpcCode, ruleStatus, wantCreates int }{
		{9, 400, 2}, {7, 403, 2}, {8, 429, 2}, {13, 500, 2}, {14, 503, 2},
		{9, 503, 1},
		{8, 400, 1}, // the status alone is no reason to try again
	} {
		t.Run(fmt.Sprint(tc), func(t *testing.T) {
			creates := 0
			rule := fmt.Sprintf("all:\n  retry: [{status: %d, message: not yet}]\n", tc.ruleStatus)
			w := scripted(t, func(c call) reply {
				switch {
				case c.verb == http.MethodGet && creates < 2:
					return refuse(http.StatusNotFound, "notFound")
				case c.verb == http.MethodGet:
					return ok(`{"format":"DOCKER"}`)
				}
				creates++
				if creates == 1 {
					return ok(fmt.Sprintf(`{"name":"operations/o","done":true,"error":{"code":%d,"message":"not yet"}}`, tc.rpcCode))
				}
				return ok(`{"name":"operations/o","done":true}`)
			}, withQuirks(t, "artifactregistry", rule))
			err := w.declare("artifactregistry/v1:Repository", "r").try(`{"repositoryId":"r","location":"us","format":"DOCKER"}`)
			if creates != tc.wantCreates || (err == nil) != (creates == 2) {
				t.Errorf("%d creates, and the error %v", creates, err)
			}
		})
	}
}

func TestAProjectOverridesConventions(t *testing.T) {
	const rules = "types:\n  Network:\n    conventions: {operationDone: [FINISHED]}\n"
	created := false
	w := scripted(t, linked(func(c call) reply {
		switch {
		case c.verb == http.MethodPost:
			created = true
			return ok(`{"name":"o","status":"FINISHED"}`)
		case !created || strings.Contains(c.path, "/operations/"):
			return refuse(http.StatusNotFound, "notFound")
		}
		return ok(`{"name":"n"}`)
	}), withQuirks(t, "compute", rules))
	w.declare("compute/v1:Network", "n").up(`{"name":"n"}`)
	if len(w.statuses) > 0 {
		t.Errorf("it waited for an operation that had ended: %q", w.statuses)
	}
}
