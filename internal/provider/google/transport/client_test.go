package transport

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"
)

func TestReadOnlyRefusesWrites(t *testing.T) {
	var got []string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = append(got, r.Method+" "+r.URL.Path) }))
	defer server.Close()
	client := Client{HTTP: NewHTTP(nil), Endpoint: server.URL + "/", ReadOnly: true, Limits: new(Limits)}
	for _, verb := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
		_, err := client.Do(t.Context(), Request{Verb: verb, URL: "https://api.test/v1/x"})
		if errors.Is(err, ErrReadOnly) == (verb == "GET") {
			t.Errorf("%s: got %v", verb, err)
		}
	}
	if !slices.Equal(got, []string{"GET /api.test/v1/x"}) {
		t.Errorf("the server got %q", got)
	}
}

func TestPausesStartShortAndGrowToTheLongest(t *testing.T) {
	var pauses []time.Duration
	backoff := Backoff{First: 20 * time.Millisecond, Longest: time.Second, Budget: time.Minute, Sleep: func(_ context.Context, d time.Duration) error {
		pauses = append(pauses, d)
		return nil
	}}
	for !backoff.Spent() {
		if err := backoff.Pause(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if pauses[0] > backoff.First || pauses[len(pauses)-1] < backoff.Longest*3/4 || slices.Max(pauses) > backoff.Longest {
		t.Errorf("paused %v", pauses)
	}
}
