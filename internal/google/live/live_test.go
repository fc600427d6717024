package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/google/live"
	"github.com/purlin-iac/purlin/internal/google/recording"
)

const (
	project = "acme-scratch-7"
	token   = "ya29.canary-token"
)

// options lead to a handler on loopback, and to no credential but a made-up token.
func options(t *testing.T, handler http.Handler, types ...string) live.Options {
	google := googletest.Options(t, handler, map[string]string{"GOOGLE_OAUTH_ACCESS_TOKEN": token, "GOOGLE_PROJECT": "another"})
	return live.Options{Project: project, Types: types, Dir: t.TempDir(), Google: google, Out: io.Discard}
}

func wantObjects(t *testing.T, cloud *emulator.Server, want int) {
	t.Helper()
	if left, err := cloud.Objects(); len(left) != want || err != nil {
		t.Errorf("the project holds %v, want %d objects: %v", left, want, err)
	}
}

// written returns the files of a run, none of which may hold what is private.
func written(t *testing.T, dir string, private ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = string(data)
		for _, text := range append(private, project, emulator.ProjectNumber(project), token, "127.0.0.1") {
			if strings.Contains(string(data), text) {
				t.Errorf("%s holds %s", path, text)
			}
		}
	}
	return files
}

func TestEveryLifeReplays(t *testing.T) {
	cloud := googletest.Emulator(t, emulator.Options{})
	var shown strings.Builder
	o := options(t, cloud)
	o.Out = &shown
	if err := live.Run(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	wantObjects(t, cloud, 0)
	if strings.Contains(shown.String(), "retry") {
		t.Errorf("a call was repeated, although none failed:\n%s", &shown)
	}
	files := written(t, o.Dir)
	if sources := files["SOURCES.tsv"]; strings.Contains(sources, "real") || strings.Count(sources, "\temulated\n") != len(files)-1 {
		t.Errorf("the sources are %q", sources)
	}
	delete(files, "SOURCES.tsv")
	if len(files) < 10 {
		t.Errorf("there are %d logs", len(files))
	}
	for name, log := range files {
		if result, err := recording.Replay(t.Context(), name, log); err != nil || result.Updates == 0 || !result.Deleted {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
}

func TestWhatTheServiceAddsIsScrubbed(t *testing.T) {
	cloud := googletest.Emulator(t, emulator.Options{})
	talkative := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, body := httptest.NewRecorder(), map[string]any{}
		cloud.ServeHTTP(reply, r)
		_ = json.Unmarshal(reply.Body.Bytes(), &body)
		maps.Copy(body, map[string]any{
			"creator": "user:Ann.Lee+ops@corp.example", "link": "x?who=ann%40corp.example&in=projects%2F" + project,
			"agent": "deployer@" + project + ".iam.gserviceaccount.com", "owner": json.Number(emulator.ProjectNumber(project)),
			"nested": []any{map[string]any{"rootPassword": "hunter2", "gke_" + project + "_x": "folders/4242424242 " + token}},
		})
		w.WriteHeader(reply.Code)
		_ = json.NewEncoder(w).Encode(body)
	})
	o := options(t, talkative, "pubsub/v1:Topic")
	if err := live.Run(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	log := written(t, o.Dir, "corp.example", "Ann", "deployer", "hunter2", "4242424242")["pubsub-topic.log"]
	if !strings.Contains(log, `"creator": "user:${email`) {
		t.Errorf("the additions are not in the log:\n%s", log)
	}
}

func TestAFailureLeavesNothingAndStopsNoOtherType(t *testing.T) {
	for _, fault := range []emulator.Fault{
		{Method: "*.subnetworks.insert", FailOperation: true, KeepWrite: true},
		{Method: "*.subnetworks.insert", Status: http.StatusForbidden},
		{Method: "*.setPrivateIpGoogleAccess", Status: http.StatusBadRequest},
	} {
		cloud := googletest.Emulator(t, emulator.Options{})
		cloud.Inject(fault)
		o := options(t, cloud, "compute/v1:Subnetwork", "pubsub/v1:Topic")
		if err := live.Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), "told to fail") {
			t.Errorf("%s: got %v", fault.Method, err)
		}
		wantObjects(t, cloud, 0)
		if files := written(t, o.Dir); files["compute-subnetwork.log.failed"] == "" || files["pubsub-topic.log"] == "" {
			t.Errorf("%s: a log is missing", fault.Method)
		}
	}
}

func TestAnInterruptionAtAnyCallLeavesNothing(t *testing.T) {
	for stopAt, finished := 1, false; !finished; stopAt++ {
		cloud := googletest.Emulator(t, emulator.Options{LogSize: 1000})
		ctx, interrupt := context.WithCancel(t.Context())
		err := live.Run(ctx, options(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			cloud.ServeHTTP(w, r)
			if len(cloud.Requests()) == stopAt {
				interrupt() // the reply is still in the server's buffer
			}
		}), "pubsub/v1:Subscription"))
		finished = ctx.Err() == nil
		interrupt()
		if err != nil && !errors.Is(err, context.Canceled) {
			t.Errorf("at call %d: %v", stopAt, err)
		}
		wantObjects(t, cloud, 0)
	}
}

func TestWhatCannotBeDeletedIsNamed(t *testing.T) {
	cloud := googletest.Emulator(t, emulator.Options{})
	cloud.Inject(emulator.Fault{Method: "*.subscriptions.delete", Status: http.StatusForbidden})
	err := live.Run(t.Context(), options(t, cloud, "pubsub/v1:Subscription"))
	if err == nil || !strings.Contains(err.Error(), "may be left") {
		t.Errorf("got %v", err)
	}
	wantObjects(t, cloud, 1)
}

func TestNothingIsSentUnlessAsked(t *testing.T) {
	server := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a call was sent") })
	unnamed := options(t, server)
	unnamed.Project = ""
	for want, o := range map[string]live.Options{"no project is named": unnamed, "no life is written": options(t, server, "pubsub/v1:Topik")} {
		if err := live.Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
