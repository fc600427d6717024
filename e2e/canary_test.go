//go:build unix

package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/project/config"
)

// keeper takes its secrets from the environment, to keep them out of its own files.
const keeper = `
env := func(name string) purlin.String { return purlin.String(os.Getenv(name)) }
named := func(name string) *metav1.ObjectMetaArgs { return &metav1.ObjectMetaArgs{Name: purlin.String(name)} }
setting, marked := purlin.RequireSecretConfig[string](ctx, "setting"), purlin.Secret(env("MARKED"))
password := ok(purlin.NewRandomPassword(ctx, "password", nil)).Result
derived := purlin.Apply(marked, func(string) (string, error) { return os.Getenv("DERIVED"), nil })
read := purlin.Lookup(ok(corev1.GetSecret(ctx, "read", purlin.String("canary/theirs"))).Data, "key")
readText := purlin.Apply(read, func(data []byte) (string, error) { return string(data), nil })

ok(compute.NewFirewall(ctx, "wall", &compute.FirewallArgs{Allowed: compute.FirewallAllowedItemList{{IPProtocol: purlin.String("tcp")}},
	SourceRanges: purlin.StringList{purlin.String("10.0.0.0/8")}, Description: purlin.Sprintf("%s %s %s", setting, marked, password)}))
ok(compute.NewNetwork(ctx, "public", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false),
	Description: purlin.String("for all to see")}))
ok(deploymentmanager.NewDeployment(ctx, "d", &deploymentmanager.DeploymentArgs{
	Credential: &deploymentmanager.CredentialArgs{BasicAuth: &deploymentmanager.BasicAuthArgs{Password: env("CREDENTIAL")}},
	Target: &deploymentmanager.TargetConfigurationArgs{Config: &deploymentmanager.ConfigFileArgs{
		Content: purlin.Sprintf("resources:\n- {name: kept, type: storage.v1.bucket, properties: {labels: {a: %s}}}\n", derived)}},
}))
ours := ok(corev1.NewSecret(ctx, "ours", &corev1.SecretArgs{Metadata: named("ours"),
	Data: purlin.Map[[]byte]{"data": purlin.Bytes(os.Getenv("DATA"))}, StringData: purlin.StringMap{"text": env("TEXT")}}))
ok(corev1.NewSecretPatch(ctx, "patch", &corev1.SecretPatchArgs{
	Metadata: &metav1.ObjectMetaArgs{Name: purlin.String("patched"),
		Annotations: purlin.StringMap{"pulumi.com/patchForce": purlin.String("true")}},
	StringData: purlin.StringMap{"key": env("PATCH")}}))
mixed := ok(corev1.NewConfigMap(ctx, "mixed", &corev1.ConfigMapArgs{Metadata: named("mixed"), Data: purlin.StringMap{
	"json": purlin.JSON(map[string]any{"setting": setting, "password": password}), "derived": derived, "read": readText}}))
ok(corev1.NewConfigMap(ctx, "public", &corev1.ConfigMapArgs{Data: purlin.StringMap{"open": purlin.String("plain to see")}}))
ctx.Export("password", password)
ctx.Export("nested", map[string]any{"list": []any{marked, derived}, "data": ours.Data, "read": read})

// A careless program. No resource holds the last of these secrets, which must be
// masked even so.
all := purlin.All[string](setting, marked, derived, readText, purlin.Secret(env("UNSENT")))
ctx.Export("careless", purlin.Apply2(all, mixed.URN, func(texts []string, _ string) (bool, error) {
	fmt.Println("printed", texts)
	switch os.Getenv("FAIL") {
	case "error":
		return false, fmt.Errorf("gave up on %q", texts)
	case "panic":
		panic(fmt.Sprint("gave up on ", texts))
	}
	return true, nil
}))
ctx.Export("told", purlin.Apply(password, func(text string) (int, error) { return fmt.Fprintln(os.Stderr, "told", text) }))
`

const canarySecrets = "/api/v1/namespaces/canary/secrets"

// canary returns a new secret, which is searched for from then on.
func (w *watch) canary(name string) string {
	text := "canary-" + strings.ToLower(name) + "-5f3a9c"
	w.canaries = append(w.canaries, text)
	return text
}

// plant writes to a Secret as kubectl would, which repeats the data in an annotation.
func (w *watch) plant(name, key, text string) {
	w.t.Helper()
	data := fmt.Sprintf(`{%q:%q}`, key, base64.StdEncoding.EncodeToString([]byte(text)))
	body := fmt.Sprintf(`{"apiVersion":"v1","kind":"Secret","data":%s,
		"metadata":{"name":%q,"annotations":{"kubectl.kubernetes.io/last-applied-configuration":%q}}}`, data, name, `{"data":`+data+`}`)
	if status, reply := cluster.Do(w.t, "APPLY", canarySecrets+"/"+name+"?fieldManager=someone&force=true", body); status >= 300 {
		w.t.Fatal(reply)
	}
}

// TestCanary is one story, so each stage builds on those before it.
func TestCanary(t *testing.T) {
	t.Parallel()
	w := &watch{project: newProject(t, "canary", emulator.Options{}, "compute/v1:Firewall", "deploymentmanager/alpha:Deployment",
		"core/v1:Secret", "core/v1:SecretPatch", "core/v1:ConfigMap")}
	w.useCluster("canary")
	w.write("main.go", program("canary", keeper))
	for _, name := range []string{"MARKED", "DERIVED", "CREDENTIAL", "DATA", "TEXT", "PATCH", "UNSENT", "GOOGLE_OAUTH_ACCESS_TOKEN"} {
		w.env[name] = w.canary(name)
	}
	w.exits(0, "config", "set", "--secret", "setting", w.canary("setting"))
	w.plant("theirs", "key", w.canary("read"))
	w.plant("patched", "key", w.canary("overwritten"))
	for _, stage := range []func(*watch){secretsAreCreated, secretsAreShown, secretsDrift, secretsAreEchoed, secretsAreDestroyed} {
		stage(w)
	}
}

func secretsAreCreated(w *watch) {
	w.exits(0, "preview", "--debug", "--verbose").says("[secret]", "printed")
	w.exits(0, "preview", "--json", "--out", "first.json")
	killed := w.killAtWrite(w.front(), true, "up", "--yes", "--debug", "--plan", "first.json")
	// The password is not known yet, so what the kill left is searched afterwards.
	wal := read(w.t, filepath.Join(w.dir, ".purlin", "state.db-wal"))
	w.check(killed)
	if len(w.stored().Intents) == 0 {
		w.t.Fatal("the kill left no open intent")
	}
	up := w.ok("up", "--yes", "--debug", "--json").says("told [secret]")
	password := strings.TrimSpace(w.ok("output", "password", "--show-secrets").stdout)
	w.canaries = append(w.canaries, password)
	w.check(result{stdout: wal + killed.stdout + killed.stderr + up.stdout + up.stderr})
	up.summary()

	// The secrets did reach their servers.
	_, secrets := cluster.Do(w.t, "GET", canarySecrets, "")
	sent := fmt.Sprint(w.google.Requests(), secrets, liveMaps(w.t, "canary"))
	for _, text := range []string{
		password, w.env["MARKED"], w.env["DERIVED"], w.env["CREDENTIAL"], w.env["DATA"], w.env["TEXT"], w.env["PATCH"],
	} {
		if len((&watch{canaries: []string{text}}).found(sent)) == 0 {
			w.t.Errorf("no server got %s", text)
		}
	}
	debug := result{t: w.t, stderr: killed.stderr + up.stderr}
	debug.says("debug: POST http://", "debug: PATCH https://", `"description":"for all to see"`, `"open":"plain to see"`, " bytes\n").
		omits("Bearer")
}

func secretsAreShown(w *watch) {
	commands := [][]string{
		{"history"}, {"output"}, {"output", "nested"}, {"state", "list"}, {"state", "export"}, {"config", "list"}, {"config", "get", "setting"},
	}
	for _, name := range []string{"wall", "d", "ours", "patch", "mixed", "password"} {
		commands = append(commands, []string{"state", "show", name})
	}
	for _, args := range commands {
		w.exits(0, args...)
		w.exits(0, append(args, "--json")...)
	}
	w.exits(0, "preview", "--expect-no-changes", "--debug")
}

// Nothing has told Purlin of these secrets before they arrive in a reply.
func secretsDrift(w *watch) {
	w.plant("ours", "data", w.canary("drifted"))
	w.plant("patched", "other", w.canary("added"))
	status, reply := cluster.Do(w.t, "PATCH", configMaps("canary")+"/mixed", fmt.Sprintf(`{"data":{"derived":%q}}`, w.canary("edited")))
	if status != http.StatusOK {
		w.t.Fatal(reply)
	}
	must(w.t, w.google.Edit("firewalls/"+w.only("firewalls").Get("name").Text(), map[string]any{"description": w.canary("described")}))
	w.exits(2, "preview", "--expect-no-changes", "--debug", "--verbose", "--out", "drift.json").
		says("data.data", "data.derived", "description")
	w.exits(0, "preview", "--json")
	w.exits(0, "refresh", "--yes", "--debug")
	w.exits(0, "state", "export", "export.json")
	w.env["TEXT"] = w.canary("rotated")
	w.exits(0, "up", "--yes", "--debug", "--verbose")
	w.exits(0, "preview", "--expect-no-changes")
}

func secretsAreEchoed(w *watch) {
	for _, failure := range []string{"error", "panic"} {
		w.env["FAIL"] = failure
		w.exits(1, "up", "--yes", "--json").says("gave up on")
	}
	w.env["FAIL"], w.env["MARKED"], w.env["CREDENTIAL"] = "", w.canary("remarked"), w.canary("renewed")
	echo := func(text string) string {
		message := "the server dislikes " + text
		for _, before := range []string{"", "a", "ab"} {
			message += " " + base64.StdEncoding.EncodeToString([]byte(before+text+"z"))
		}
		return message
	}
	w.google.Inject(emulator.Fault{
		Method: "compute.firewalls.*", Match: w.env["MARKED"], Status: http.StatusBadRequest, Message: echo(w.env["MARKED"]),
	})
	w.google.Inject(emulator.Fault{Method: "deploymentmanager.deployments.update", FailOperation: true, Message: echo(w.env["CREDENTIAL"])})
	w.exits(1, "up", "--yes", "--debug", "--json").says("the server dislikes [secret]")
	if left := w.google.Faults(); len(left) != 0 {
		w.t.Fatalf("no call met %v", left)
	}
	w.exits(0, "history", "--json")
	w.exits(0, "up", "--yes", "--debug")
}

func secretsAreDestroyed(w *watch) {
	w.exits(0, "preview", "--destroy", "--json")
	w.exits(0, "destroy", "--yes", "--debug", "--verbose")
	w.exits(0, "history")
	_, patched := cluster.Do(w.t, "GET", canarySecrets+"/patched", "")
	has(w.t, patched, "data.key", fmt.Sprintf("%q", base64.StdEncoding.EncodeToString([]byte(w.canary("overwritten")))))
}

func TestWrongKeyChangesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, "locked", emulator.Options{})
	p.write("main.go", program("locked", `ok(compute.NewNetwork(ctx, "n", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false),
	Description: purlin.RequireSecretConfig[string](ctx, "setting")}))`))
	for stack, c := range map[string]struct{ variable, right, wrong string }{
		"key":        {"PURLIN_KEY_FILE", p.env["PURLIN_KEY_FILE"], filepath.Join(t.TempDir(), "other.txt")},
		"passphrase": {"PURLIN_PASSPHRASE", "the right words", "the wrong words"},
	} {
		p.env[c.variable] = c.wrong
		if stack == "key" {
			p.ok("stack", "key")
		}
		p.env[c.variable] = c.right
		p.ok("stack", "new", stack)
		p.ok("config", "set", "--secret", "setting", "hunter2", "-s", stack)
		p.ok("up", "--yes", "-s", stack)
		everything := func() string {
			settings, err := os.ReadFile(config.Path(p.dir, stack))
			must(t, err)
			return string(settings) + p.ok("state", "export", "-s", stack).stdout
		}
		before := everything()

		p.env[c.variable] = c.wrong
		p.google.ClearRequests()
		for _, args := range [][]string{
			{"up", "--yes"}, {"destroy", "--yes"}, {"config", "set", "--secret", "more", "hunter3"}, {"stack", "rekey"},
		} {
			p.fails(append(args, "-s", stack)...).says(stack, "next:").omits("hunter", "words")
		}
		p.wrote()
		if after := everything(); after != before {
			t.Errorf("a wrong %s changed\n%s\nto\n%s", stack, before, after)
		}
		p.env[c.variable] = c.right
		p.ok("destroy", "--yes", "-s", stack)
		p.counts("networks", 0)
		delete(p.env, "PURLIN_PASSPHRASE")
	}
}
