package emulator_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

const insert = "compute.reservations.insert"

func TestFaults(t *testing.T) {
	c, post, r := start(t, emulator.Options{}), "POST "+zone+"/reservations", zone+"/reservations/a"
	c.Inject(emulator.Fault{Method: insert, Skip: 1, Count: 2, Status: 429, RetryAfter: 1500 * time.Millisecond})
	c.done(post, reservation("a", ""))
	for range 2 {
		if got := c.send(post, reservation("b", "")).refused(429, "rateLimitExceeded").header.Get("Retry-After"); got != "2" {
			t.Errorf("Retry-After is %q, want 2", got)
		}
	}

	c.Inject(emulator.Fault{Method: "compute.*.insert", Match: `"c"`, FailOperation: true, Status: 403, Reason: "quotaExceeded"})
	c.done(post, reservation("b", ""))
	c.poll(c.send(post, reservation("c", "")).ok()).has("error.errors.0.code", "QUOTA_EXCEEDED", "httpErrorStatusCode", 403)
	c.Inject(emulator.Fault{Method: insert, FailOperation: true, KeepWrite: true})
	c.poll(c.send(post, reservation("d", "")).ok()).has("httpErrorStatusCode", 400)
	c.holds("a b d")

	c.Inject(emulator.Fault{Method: "compute.reservations.resize", IgnoreField: "specificReservation.count"})
	c.done("POST "+r+"/resize", "{'specificSkuCount':9}")
	c.Inject(emulator.Fault{Method: "compute.reservations.get", Edit: map[string]any{"specificReservation.inUseCount": 1}})
	c.get(r).has("specificReservation.count", "2", "specificReservation.inUseCount", "1")
	if left := c.Faults(); len(left) != 0 {
		t.Errorf("faults are left: %v", left)
	}

	c.Inject(emulator.Fault{Method: "*", Count: emulator.Always, Delay: time.Hour})
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	c.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(gone, http.MethodDelete, r, nil))
	c.holds("a b d")
}

func TestLostReply(t *testing.T) {
	c := start(t, emulator.Options{LogSize: 1})
	server := httptest.NewServer(c)
	defer server.Close()
	c.Inject(emulator.Fault{Method: "storage.buckets.insert", LoseReply: true})
	resp, err := server.Client().Post(server.URL+buckets+"?project=acme", "application/json", strings.NewReader(`{"name":"logs"}`))
	if err == nil {
		defer resp.Body.Close()
		_, err = io.ReadAll(resp.Body)
	}
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v, want a broken reply", err)
	}
	c.holds("logs")
	if log := c.Requests(); len(log) != 1 || !log[0].Lost || log[0].Query.Get("project") != "acme" || log[0].Body != `{"name":"logs"}` {
		t.Errorf("the log is %+v", log)
	}
	c.get(buckets + "/logs")
	if log := c.Requests(); len(log) != 1 || log[0].Method != "storage.buckets.get" || log[0].Status != 200 {
		t.Errorf("the log is %+v", log)
	}
}

func TestControlPaths(t *testing.T) {
	c, at := start(t, emulator.Options{LogSize: 9}), emulator.ControlPath
	c.send("POST "+at+"faults", "{'method':'*','colour':1}").refused(400, "colour")
	c.send("POST "+at+"faults", "{'method':'*','status':42}").refused(400, "status")
	c.send("POST "+at+"faults", "{'method':'"+insert+"','status':503,'retryAfter':'3s','count':-1}").ok()
	if got := c.send("POST "+zone+"/reservations", reservation("r", "")).refused(503, "backendError").header.Get("Retry-After"); got != "3" {
		t.Errorf("Retry-After is %q, want 3", got)
	}
	c.send("DELETE "+at+"faults", "").ok()
	c.done("POST "+zone+"/reservations", reservation("r", ""))
	c.send("PATCH "+at+"objects/reservations/r", "{'description':'edited'}").ok()
	c.send("GET "+at+"objects", "").refused(200, `"description":"edited"`)
	c.send("GET "+at+"requests", "").refused(200, `"status":503`)
	c.send("DELETE "+at+"objects/reservations/r", "").ok()
	c.send("DELETE "+at+"objects/reservations/r", "").refused(404, "was not found")
}
