package transport

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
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
	backoff := Backoff{First: 20 * time.Millisecond, Longest: time.Second, Budget: time.Minute,
		Sleep: func(_ context.Context, d time.Duration) error {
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

func TestPagesEndWhereATokenComesRound(t *testing.T) {
	next := map[string]string{"": "a", "a": "b", "b": "a"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"nextPageToken":%q}`, next[r.URL.Query().Get("pageToken")])
	}))
	defer server.Close()
	client := Client{HTTP: NewHTTP(nil), Endpoint: server.URL, Limits: new(Limits)}
	req := Request{Verb: http.MethodGet, URL: "https://api.test/v1/x", Query: url.Values{}}
	pages, err := client.Pages(t.Context(), req, func() *Backoff { return &Backoff{Budget: 1, First: 1, Longest: 1, Sleep: Sleep} })
	if err != nil || len(pages) != 3 || len(req.Query) > 0 {
		t.Errorf("got %v and %v, and the query is left as %v", pages, err, req.Query)
	}
}
