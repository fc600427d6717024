package gcloud

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/rig"
	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// locate returns the gcloud on the PATH, or else installs one into the user's cache.
var locate = sync.OnceValues(func() (string, error) {
	if path, err := exec.LookPath("gcloud"); err == nil {
		return path, nil
	}
	prefix, err := conda.Cached(context.Background(), "gcloud", "google-cloud-sdk")
	if err != nil {
		return "", fmt.Errorf("gcloud is not on the PATH, and %w", err)
	}
	return filepath.Join(prefix, "bin", "gcloud"), nil
})

// session is gcloud and Purlin on one emulator.
type session struct {
	t     *testing.T
	cloud *cloudtest.Cloud
	rig   *rig.Rig
	tool  string
	dir   string
	env   []string
}

func start(t *testing.T) *session {
	t.Parallel()
	s := &session{t: t, dir: t.TempDir(), tool: must(locate())(t), cloud: cloudtest.Start(t, emulator.Options{})}
	s.rig = must(rig.New(t.Context(), t.TempDir(), s.cloud))(t)
	// A call to any other host ends at this proxy.
	fence := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("gcloud tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(func() {
		fence.Close()
		s.check(s.rig.Close())
	})
	s.env = []string{
		"PATH=" + filepath.Dir(s.tool) + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + t.TempDir(),
		"http_proxy=" + fence.URL, "https_proxy=" + fence.URL, "no_proxy=127.0.0.1",
		"CLOUDSDK_CONFIG=" + t.TempDir(), "CLOUDSDK_AUTH_ACCESS_TOKEN=unused", "CLOUDSDK_CORE_PROJECT=" + rig.Project,
		"CLOUDSDK_COMPUTE_ZONE=" + rig.Zone, "CLOUDSDK_COMPUTE_REGION=" + rig.Region,
		"CLOUDSDK_CORE_CHECK_GCE_METADATA=false", "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true", "CLOUDSDK_CORE_DISABLE_PROMPTS=true",
		"CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true", "CLOUDSDK_SURVEY_DISABLE_PROMPTS=true",
		"CLOUDSDK_STORAGE_PROCESS_COUNT=1", "CLOUDSDK_STORAGE_THREAD_COUNT=1", "CLOUDSDK_STORAGE_USE_GCLOUD_CRC32C=false",
		"CLOUDSDK_STORAGE_RESUMABLE_THRESHOLD=256Ki", "CLOUDSDK_STORAGE_UPLOAD_CHUNK_SIZE=256Ki", "CLOUDSDK_STORAGE_MAX_RETRIES=1",
	}
	for api, path := range map[string]string{"compute": "compute/v1/", "storage": "storage/v1/", "pubsub": "", "cloudresourcemanager": ""} {
		s.env = append(s.env,
			fmt.Sprintf("CLOUDSDK_API_ENDPOINT_OVERRIDES_%s=%s/%s.googleapis.com/%s", strings.ToUpper(api), s.cloud.URL, api, path))
	}
	return s
}

func (s *session) try(line string) (stdout, stderr string, err error) {
	var out, problems bytes.Buffer
	command := exec.CommandContext(s.t.Context(), s.tool, strings.Fields(line)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = s.dir, s.env, &out, &problems
	err = command.Run()
	return strings.TrimSpace(out.String()), problems.String(), err
}

func (s *session) run(line string) string {
	s.t.Helper()
	out, problems, err := s.try(line)
	if err != nil {
		s.t.Fatalf("gcloud %s: %v\n%s", line, err, problems)
	}
	return out
}

// prints compares what gcloud prints word by word.
func (s *session) prints(line, want string) {
	s.t.Helper()
	if got := strings.Join(strings.Fields(s.run(line)), " "); got != want {
		s.t.Errorf("gcloud %s printed %q, want %q", line, got, want)
	}
}

func (s *session) refuses(line, mention string) {
	s.t.Helper()
	if _, problems, err := s.try(line); err == nil || !strings.Contains(problems, mention) {
		s.t.Errorf("gcloud %s: got %v and %q, want an error with %q", line, err, problems, mention)
	}
}

func (s *session) create(kind, inputs string) *rig.Resource {
	s.t.Helper()
	r := s.rig.Declare(kind)
	s.check(r.Up(s.t.Context(), plan.Create, must(value.ParseJSON([]byte(inputs)))(s.t).Fields()))
	return r
}

// adopt imports what gcloud made, and wants an empty plan and the given inputs among those found.
func (s *session) adopt(kind, id string, want map[string]string) *rig.Resource {
	s.t.Helper()
	r := s.rig.Declare(kind)
	s.check(r.Import(s.t.Context(), id))
	for path, text := range want {
		if got := strings.Trim(string(r.Object.Inputs.At(must(value.ParsePath(path))(s.t)).JSON()), `"`); got != text {
			s.t.Errorf("%s was imported with %s %s, want %s", id, path, got, text)
		}
	}
	return r
}

// repair wants the plan to find what gcloud changed, and undoes it.
func (s *session) repair(r *rig.Resource) {
	s.t.Helper()
	s.check(r.Up(s.t.Context(), plan.Update, r.Object.Inputs))
}

// finish destroys resources in order, and wants that to leave nothing.
func (s *session) finish(resources ...*rig.Resource) {
	s.t.Helper()
	for _, r := range resources {
		s.check(r.Destroy(s.t.Context()))
	}
	s.cloud.WantEmpty()
}

func (s *session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}
