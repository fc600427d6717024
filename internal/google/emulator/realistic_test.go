package emulator_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// realistic returns a function that makes a call and gives its status, and the clock that the emulator goes by.
func realistic(t *testing.T, on bool) (send func(verb, path, body string) int, now *time.Time) {
	now = new(time.Now())
	cloud, err := emulator.New(emulator.Options{Realistic: on, Now: func() time.Time { return *now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cloud.Close() }) // it has no folder
	return func(verb, path, body string) int {
		reply := httptest.NewRecorder()
		cloud.ServeHTTP(reply, httptest.NewRequest(verb, path, strings.NewReader(body)))
		return reply.Code
	}, now
}

func TestANewAccountLagsOnlyInTheRealisticMode(t *testing.T) {
	const accounts = "/iam.googleapis.com/v1/projects/demo/serviceAccounts"
	for name, c := range map[string]struct {
		on    bool
		later time.Duration
		want  []int
	}{
		"off":         {false, 0, []int{200, 200, 200}},
		"on":          {true, 0, []int{404, 403, 200}},
		"on, in time": {true, time.Minute, []int{200, 200, 200}},
	} {
		send, now := realistic(t, c.on)
		send(http.MethodPost, accounts, `{"accountId": "worker"}`)
		*now = now.Add(c.later)
		var got []int
		for range c.want {
			got = append(got, send(http.MethodGet, accounts+"/worker@demo.iam.gserviceaccount.com", ""))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAProjectEnablesOneServiceAtATime(t *testing.T) {
	send, now := realistic(t, true)
	enable := func(project, api string) int {
		return send(http.MethodPost, "/serviceusage.googleapis.com/v1/projects/"+project+"/services/"+api+".googleapis.com:enable", "{}")
	}
	got := []int{enable("demo", "compute"), enable("demo", "container"), enable("other", "container")}
	*now = now.Add(time.Second)
	if got = append(got, enable("demo", "container")); !slices.Equal(got, []int{200, 400, 200, 200}) {
		t.Errorf("got %v", got)
	}
}

func TestADeletedPoolKeepsItsName(t *testing.T) {
	const pools = "/iam.googleapis.com/v1/projects/demo/locations/global/workloadIdentityPools"
	send, now := realistic(t, true)
	var got []int
	create := [2]string{http.MethodPost, "?workloadIdentityPoolId=github"}
	for _, call := range [][2]string{create, {http.MethodDelete, "/github"}, {http.MethodGet, "/github"}, create} {
		got = append(got, send(call[0], pools+call[1], "{}"))
		*now = now.Add(time.Second)
	}
	if !slices.Equal(got, []int{200, 200, 200, 409}) {
		t.Errorf("got %v", got)
	}
}
