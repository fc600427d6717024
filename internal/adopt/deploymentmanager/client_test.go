package deploymentmanager

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const deleteMethod = "deploymentmanager.deployments.delete"

// deployed returns a client of a deployment of five buckets. Its server gives pages of
// two, and its operations take a minute of a clock that only the client's pauses move.
func deployed(t *testing.T) (client, *emulator.Server, deployment) {
	t.Helper()
	var elapsed atomic.Int64
	cloud := googletest.Emulator(t, emulator.Options{
		LogSize: 1000, OpTime: time.Minute, Now: func() time.Time { return time.Unix(1e9, elapsed.Load()) },
	})
	options := googletest.Options(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/resources") {
			r.URL.RawQuery += "&maxResults=2"
		}
		cloud.ServeHTTP(w, r)
	}), nil)
	options.Sandbox = true
	options.Sleep = func(context.Context, time.Duration) error { elapsed.Add(int64(time.Minute)); return nil }
	host, err := google.NewHosts(options)(provider.Config{})
	must(t, err)
	c, config := client{host, "acme", "d"}, "resources:\n"
	for _, name := range []string{"eee", "ddd", "ccc", "bbb", "aaa"} {
		config += "- {name: " + name + ", type: storage.v1.bucket}\n"
	}
	body := value.Object{"name": value.String("d")}.With(value.Keys("target", "config", "content"), value.String(config))
	operation, err := host.Client().Do(t.Context(), transport.Request{
		Verb: http.MethodPost, URL: strings.TrimSuffix(c.url(), "/d"), Body: body.Value(),
	})
	must(t, err)
	if d, err := c.deployment(t.Context()); err != nil || d.checkAtRest() == nil {
		t.Fatalf("a running operation was not noticed (%v)", err)
	}
	must(t, c.await(t.Context(), operation))
	d, err := c.deployment(t.Context())
	must(t, err)
	return c, cloud, d
}

func TestResourcesComeFromEveryPage(t *testing.T) {
	c, _, d := deployed(t)
	resources, err := c.resources(t.Context(), d)
	must(t, err)
	var got []string
	for _, r := range resources {
		got = append(got, r.name)
	}
	if want := "eee ddd ccc bbb aaa"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want the config's order: %s", got, want)
	}
}

func TestAbandon(t *testing.T) {
	for name, tc := range map[string]struct {
		fault   emulator.Fault
		deletes int
		want    string
	}{
		"a lost reply":       {emulator.Fault{Method: deleteMethod, LoseReply: true}, 1, "<nil>"},
		"a passing error":    {emulator.Fault{Method: deleteMethod, Status: 503}, 2, "<nil>"},
		"a refusal":          {emulator.Fault{Method: deleteMethod, Status: 403}, 1, "403"},
		"a failed operation": {emulator.Fault{Method: deleteMethod, FailOperation: true, Message: "no luck"}, 1, "still there: no luck"},
		"changed since":      {emulator.Fault{Method: "*.deployments.get", Edit: map[string]any{"fingerprint": "bmV3"}}, 0, "changed while"},
		"changed between tries": {
			emulator.Fault{Method: deleteMethod, Status: 503, Edit: map[string]any{"fingerprint": "bmV3"}}, 1, "changed while"},
	} {
		t.Run(name, func(t *testing.T) {
			c, cloud, d := deployed(t)
			cloud.Inject(tc.fault)
			err := c.abandon(t.Context(), d)
			deletes := slices.DeleteFunc(cloud.Requests(), func(r emulator.Request) bool { return r.Method != deleteMethod })
			if !strings.Contains(fmt.Sprint(err), tc.want) || len(deletes) != tc.deletes {
				t.Errorf("got %v after %d deletes, want %q after %d", err, len(deletes), tc.want, tc.deletes)
			}
			want := 5
			if err != nil {
				want++
			}
			if objects, err := cloud.Objects(); err != nil || len(objects) != want {
				t.Errorf("there are %d objects (%v), want %d", len(objects), err, want)
			}
		})
	}
}

func TestAbandonDoesNotClaimAnothersDeletion(t *testing.T) {
	c, cloud, d := deployed(t)
	_, err := c.host.Client().Do(t.Context(), transport.Request{Verb: http.MethodDelete, URL: c.url()})
	must(t, err)
	if err := c.abandon(t.Context(), d); !strings.Contains(fmt.Sprint(err), "someone else") {
		t.Errorf("got %v", err)
	}
	if objects, err := cloud.Objects(); err != nil || len(objects) > 0 {
		t.Errorf("a plain delete left %v (%v)", objects, err)
	}
}
