package hosted

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
)

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

const closedPort = "127.0.0.1:9"

// offline ends at a closed port any call that has no endpoint on loopback, such as the Google provider's for the user's name.
var offline = []string{
	"HTTPS_PROXY=http://" + closedPort, "HTTP_PROXY=http://" + closedPort, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	"GCE_METADATA_HOST=" + closedPort, "GOOGLE_OAUTH_ACCESS_TOKEN=unused", "CHECKPOINT_DISABLE=1",
}

// secret starts every password in these tests. No command may print it.
const secret = "hush-hush"

// settings are those of one provider.
type settings map[string]string

func googleSettings(cloud string) settings {
	return settings{
		"access_token": "unused", "project": "acme-prod", "region": "us-central1", "zone": "us-central1-a", "poll_interval": "100ms",
		"compute_custom_endpoint":        cloud + "/compute.googleapis.com/compute/v1/",
		"secret_manager_custom_endpoint": cloud + "/secretmanager.googleapis.com/v1/",
		"storage_custom_endpoint":        cloud + "/storage.googleapis.com/storage/v1/",
	}
}

func postgresSettings(t *testing.T, server *postgrestest.Server) settings {
	address, err := url.Parse(server.URL())
	check(t, err)
	return settings{
		"host": address.Hostname(), "port": address.Port(), "sslmode": "disable",
		"username": address.User.Username(), "password": postgrestest.Password,
	}
}

// user works in a new project with the purlin command.
type user struct {
	t *testing.T
	purlincli.CLI
}

// newUser starts a project whose program is in a folder of testdata. Cloud is the emulator's URL, or empty.
func newUser(t *testing.T, program, cloud string, providers ...tofutest.Provider) *user {
	if cloud == "" {
		cloud = "http://" + closedPort
	}
	home := t.TempDir()
	env := append(purlincli.Environ(home, cloud, ""), offline...)
	u := &user{t, purlincli.CLI{Dir: home, Env: append(env, "PURLIN_PROVIDER_MIRROR="+tofutest.Mirror(t, providers...)), Secret: secret}}
	u.run(0, "new", "site")
	u.Dir = filepath.Join(home, "site")
	source, err := os.ReadFile(filepath.Join("testdata", program, "main.go"))
	check(t, err)
	u.write("main.go", string(source))
	return u
}

func (u *user) write(name, text string) {
	u.t.Helper()
	check(u.t, os.WriteFile(filepath.Join(u.Dir, name), []byte(text), 0o600))
}

// edit changes the one place in the program that has the old text.
func (u *user) edit(old, replacement string) {
	u.t.Helper()
	source, err := os.ReadFile(filepath.Join(u.Dir, "main.go"))
	check(u.t, err)
	if count := strings.Count(string(source), old); count != 1 {
		u.t.Fatalf("the program has %q %d times", old, count)
	}
	u.write("main.go", strings.Replace(string(source), old, replacement, 1))
}

// run returns what purlin wrote, standard output last.
func (u *user) run(status int, args ...string) string {
	u.t.Helper()
	stdout, stderr := u.Run(u.t, status, args...)
	return stderr + stdout
}

func (u *user) configure(p tofutest.Provider, given settings) {
	u.t.Helper()
	for name, text := range given {
		args := []string{"config", "set", "tofu:" + p.Namespace + "/" + p.Name + ":" + name, text}
		if name == "password" || name == "access_token" {
			args = append(args, "--secret")
		}
		u.run(0, args...)
	}
}

// does runs a command and checks its summary.
func (u *user) does(want plan.Summary, args ...string) {
	u.t.Helper()
	output := u.run(0, append(args, "--json", "--yes")...)
	if got := purlincli.Summary(u.t, output); got != want {
		u.t.Fatalf("purlin %v: %+v, want %+v\n%s", args, got, want, output)
	}
}

func (u *user) says(output string, texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			u.t.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

// adopt imports an object, and pastes the code that is printed where the program says so.
func (u *user) adopt(token, name, id string) {
	u.t.Helper()
	printed, _ := u.Run(u.t, 0, "import", token, name, id)
	_, code, found := strings.Cut(printed, "\n)\n")
	if !found {
		u.t.Fatalf("no code follows the imports:\n%s", printed)
	}
	const mark = "// Imported resources go here."
	u.edit(mark, code+"\n"+mark)
}

// actions returns what a preview plans for each name. It leaves out those that stay the same.
func (u *user) actions() map[string]string {
	u.t.Helper()
	events, _ := u.Run(u.t, 0, "preview", "--json", "--allow-data-loss", "*")
	actions := map[string]string{}
	for line := range strings.Lines(events) {
		var event struct{ Type, URN, Action string }
		check(u.t, json.Unmarshal([]byte(line), &event))
		if event.Type == "plan" && event.Action != "same" && strings.Contains(event.URN, "::tofu:") {
			actions[event.URN[strings.LastIndex(event.URN, "::")+2:]] = event.Action
		}
	}
	return actions
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
