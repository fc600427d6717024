package estates

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// Two teams with keys of their own split a project between them, in one store.
func TestTwoTeams(t *testing.T) {
	cloud := cloudtest.Start(t, emulator.Options{})
	for _, call := range []string{
		`PUT /pubsub.googleapis.com/v1/projects/acme/topics/orders {"labels": {"team": "web"}}`,
		`PUT /pubsub.googleapis.com/v1/projects/acme/topics/reports {"labels": {"team": "data"}}`,
		`POST /secretmanager.googleapis.com/v1/projects/acme/secrets?secretId=token {"replication": {"automatic": {}}}`,
		`POST /secretmanager.googleapis.com/v1/projects/acme/secrets/token:addVersion {"payload": {"data": "UFJJVkFURSBLRVk="}}`,
		`POST /storage.googleapis.com/storage/v1/b?project=acme {"name": "acme-logs"}`,
	} {
		words, reply := strings.SplitN(call, " ", 3), httptest.NewRecorder()
		cloud.ServeHTTP(reply, httptest.NewRequest(words[0], words[1], strings.NewReader(words[2])))
		if reply.Code != http.StatusOK {
			t.Fatalf("%s: %s", call, reply.Body)
		}
	}
	store := "PURLIN_STATE=" + filepath.Join(t.TempDir(), "shared.db")
	web, data := newFolder(t, cloud, "web", store), newFolder(t, cloud, "data", store)
	adopt := func(f folder, status int, want string, flags ...string) {
		t.Helper()
		said := f.purlin(status, append([]string{"adopt", "project", "acme", "--yes", "--facts-only"}, flags...)...)
		for line := range strings.Lines(want) {
			if !strings.Contains(said, strings.TrimSpace(line)) {
				t.Errorf("adopt project %v does not say %q:\n%s", flags, line, said)
			}
		}
	}
	adopt(web, 0, "Adopted 1 resource", "--label", "team=web")
	adopt(web, 0, "Adopted 2 resources", "--type", "secretmanager")

	cloud.Inject(emulator.Fault{Method: "storage.*", Status: http.StatusForbidden, Count: emulator.Always})
	if err := cloud.StartDisabled("redis.googleapis.com"); err != nil {
		t.Fatal(err)
	}
	adopt(data, 1, `Adopted 1 resource
		topics/orders: stack dev of the project web manages it
		storage.googleapis.com: it could not be searched
		1 API disabled in the project, and so not searched: redis`, "--stack", "prod")
	cloud.ClearFaults()
	adopt(data, 0, "Adopted 1 resource", "--name", "acme-*", "--stack", "prod")
	data.purlin(0, "preview", "--expect-no-changes", "--stack", "prod")
	data.purlin(0, "unmanaged", "--stack", "prod")
}
