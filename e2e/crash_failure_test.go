//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

// A monitoring Group is named by the server, and has neither a request id nor labels.
func TestUnrecognisableCreateNeedsResolve(t *testing.T) {
	t.Parallel()
	p := newProject(t, "unsure", emulator.Options{}, "monitoring/v3:Group")
	f := p.front()
	p.write("main.go", withGoogle(program("unsure",
		`ok(monitoring.NewGroup(ctx, "team", &monitoring.GroupArgs{DisplayName: purlin.String("team"), Filter: purlin.String("a")}))`),
		"unsure", "monitoring/v3"))

	p.killAtWrite(f, true, "up", "--yes")
	ours := p.only("groups").Get("name").Text()
	p.google.ClearRequests()
	p.fails("up", "--yes").says(ours, "purlin state resolve")
	p.fails("destroy", "--yes").says(ours, "purlin state resolve")
	p.fails("state", "resolve", "team").says("--id", "--none")
	p.fails("state", "resolve", "team", "--id", ours+"0")
	p.holds(0, 1)
	p.ok("state", "resolve", "team", "--id", ours)
	p.up(plan.Summary{})
	p.wrote()
	p.does(plan.Summary{Delete: 1}, "destroy", "--yes")
	p.counts("groups", 0)

	// This time our create never arrives, and someone else makes a look-alike.
	p.killAtWrite(f, false, "up", "--yes")
	p.ok("stack", "new", "other")
	p.ok("up", "--yes", "--stack", "other")
	theirs := p.only("groups").Get("name").Text()
	p.fails("up", "--yes").says(theirs)
	p.ok("state", "resolve", "team", "--none")
	p.up(plan.Summary{Create: 1})
	p.does(plan.Summary{Delete: 1}, "destroy", "--yes")
	has(t, p.only("groups"), "name", fmt.Sprintf("%q", theirs))
}

func TestFailuresStopOnlyTheirDependents(t *testing.T) {
	t.Parallel()
	p := newProject(t, "partial", emulator.Options{})
	p.write("main.go", program("partial", `declare := func(name string, opts ...purlin.Option) *compute.Network {
	return ok(compute.NewNetwork(ctx, name, &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}, opts...))
}
declare("blocked", purlin.DependsOn(declare("refused")))
declare("half")
declare("later", purlin.DependsOn(declare("fine")))`))
	halfSucceed := emulator.Fault{
		Method: "compute.networks.insert", Match: "half-", FailOperation: true, KeepWrite: true, Message: "it broke midway",
	}
	p.google.Inject(halfSucceed)
	p.google.Inject(emulator.Fault{
		Method: "compute.networks.insert", Match: "refused-", Status: http.StatusBadRequest, Message: "it was not liked",
	})

	// One step at a time, so that the others start after the failure.
	r := p.fails("up", "--yes", "--parallel", "1")
	result{t: t, stderr: r.stderr}.says(`Network "refused"`, "it was not liked", `Network "half"`, "it broke midway")
	p.counts("networks", 3)
	p.holds(3, 0)
	p.ok("state", "list").says("half", "fine", "later").omits("refused", "blocked")
	p.ok("up", "--yes")
	p.counts("networks", 5)
	p.ok("preview", "--expect-no-changes")
	p.does(plan.Summary{Delete: 5}, "destroy", "--yes")

	// What half succeeded can be deleted as well as repaired.
	p.google.Inject(halfSucceed)
	p.fails("up", "--yes")
	p.does(plan.Summary{Delete: 5}, "destroy", "--yes")
	p.counts("networks", 0)
}

func TestTokensAreNeverStored(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tokens", emulator.Options{})
	f := p.front()
	p.write("main.go", program("tokens", fmt.Sprintf(network, "plain")+`
other := ok(purlin.NewGoogleProvider(ctx, "other",
	&purlin.GoogleProviderArgs{Project: purlin.String("other"), AccessToken: purlin.String(os.Getenv("OTHER_TOKEN"))}))
ok(compute.NewNetwork(ctx, "apart", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}, purlin.Provider(other)))`))
	w := &watch{project: p}
	rotate := func(generation string) (calls map[string]*atomic.Int32) {
		tokens := map[string]string{"acme": "default-token-" + generation, "other": "explicit-token-" + generation}
		p.env["GOOGLE_OAUTH_ACCESS_TOKEN"], p.env["OTHER_TOKEN"] = tokens["acme"], tokens["other"]
		w.canaries = append(w.canaries, tokens["acme"], tokens["other"])
		calls = map[string]*atomic.Int32{"acme": {}, "other": {}}
		f.on(func(r *http.Request, serve func()) {
			for project, token := range tokens {
				if strings.Contains(r.URL.Path, "/projects/"+project+"/") {
					calls[project].Add(1)
					if got := r.Header.Get("Authorization"); got != "Bearer "+token {
						t.Errorf("%s %s came with %q, want %s", r.Method, r.URL.Path, got, token)
					}
				}
			}
			serve()
		})
		return calls
	}
	uses := func(generation string, args ...string) {
		calls := rotate(generation)
		w.exits(0, append(args, "--debug")...)
		if calls["acme"].Load() == 0 || calls["other"].Load() == 0 {
			t.Fatalf("%v did not use both providers", args)
		}
	}

	// Recovery too must use the tokens of the day.
	rotate("zero")
	w.check(p.killAtWrite(f, true, "up", "--yes"))
	uses("one", "up", "--yes")
	uses("two", "preview", "--expect-no-changes", "--out", filepath.Join(p.dir, "plan.json"))
	uses("three", "refresh", "--yes")
	if export := w.exits(0, "state", "export").stdout; strings.Contains(export, `"envelope"`) {
		t.Errorf("the state holds something encrypted, which can only be a token:\n%s", export)
	}
	uses("four", "destroy", "--yes")
	p.counts("networks", 0)
}

func TestKubeconfigIsNeverStored(t *testing.T) {
	t.Parallel()
	p := newProject(t, "access", emulator.Options{}, "core/v1:ConfigMap")
	p.useCluster("access")
	must(t, os.Remove(p.env["KUBECONFIG"]))
	p.env["ACCESS"] = string(cluster.Get(t).Kubeconfig())
	parsed, err := clientcmd.Load([]byte(p.env["ACCESS"]))
	must(t, err)
	w := &watch{project: p, canaries: []string{parsed.AuthInfos[parsed.Contexts[parsed.CurrentContext].AuthInfo].Token}}
	p.write("main.go", program("access", `
own := ok(purlin.NewKubernetesProvider(ctx, "own",
	&purlin.KubernetesProviderArgs{Kubeconfig: purlin.String(os.Getenv("ACCESS")), Namespace: purlin.String("access")}))
ok(corev1.NewConfigMap(ctx, "map", nil, purlin.Provider(own)))`))
	w.exits(0, "up", "--yes", "--debug")
	w.exits(0, "state", "export").omits(`"envelope"`)
	w.exits(0, "destroy", "--yes", "--debug").says("debug: DELETE")
	if left := liveMaps(t, "access"); len(left) != 0 {
		t.Errorf("the destroy left %v", left)
	}
}
