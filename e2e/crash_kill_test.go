//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// In victim, EDIT updates in place, REVISION replaces what is named automatically,
// and BASE replaces what has a fixed name, and so its dependents first.
const victim = `
edit, revision, base := purlin.String(os.Getenv("EDIT")), purlin.String(os.Getenv("REVISION")), purlin.String(os.Getenv("BASE"))
labels := purlin.StringMap{"edit": edit, "revision": revision}

// Operations and request ids.
auto := ok(compute.NewNetwork(ctx, "auto", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false), Description: revision},
	purlin.ReplaceOnChanges("description")))
fixed := ok(compute.NewNetwork(ctx, "fixed", &compute.NetworkArgs{Name: purlin.String("fixed"),
	AutoCreateSubnetworks: purlin.Bool(false), Description: base},
	purlin.ReplaceOnChanges("description")))
ok(compute.NewSubnetwork(ctx, "auto", &compute.SubnetworkArgs{Region: purlin.String("us-central1"),
	Network: auto.SelfLink, IpCidrRange: purlin.String("10.0.0.0/24")}))
ok(compute.NewSubnetwork(ctx, "fixed", &compute.SubnetworkArgs{Name: purlin.String("fixed"),
	Region: purlin.String("us-central1"), Network: fixed.SelfLink,
	IpCidrRange: purlin.String("10.1.0.0/24")}))
ok(compute.NewFirewall(ctx, "wall", &compute.FirewallArgs{Network: purlin.String("global/networks/default"), Description: edit,
	SourceRanges: purlin.StringList{purlin.String("10.0.0.0/8")},
	Allowed: compute.FirewallAllowedItemList{{IPProtocol: purlin.String("tcp")}}}))

// Operations, no request id, and objects of its own.
ok(deploymentmanager.NewDeployment(ctx, "logs", &deploymentmanager.DeploymentArgs{
	Description: edit, Labels: deploymentmanager.DeploymentLabelEntryList{{Key: purlin.String("revision"), Value: revision}},
	Target: &deploymentmanager.TargetConfigurationArgs{Config: &deploymentmanager.ConfigFileArgs{
		Content: "resources:\n- {name: logs-" + revision + ", type: storage.v1.bucket}\n"}},
}, purlin.ReplaceOnChanges("labels")))

// Replies at once and no request id, named by us and by the server.
topic := ok(pubsub.NewTopic(ctx, "news", &pubsub.TopicArgs{Labels: labels}, purlin.ReplaceOnChanges("labels.revision")))
ok(monitoring.NewDashboard(ctx, "board", &monitoring.DashboardArgs{DisplayName: edit, Labels: labels},
	purlin.ReplaceOnChanges("labels.revision")))

ok(corev1.NewConfigMap(ctx, "auto", &corev1.ConfigMapArgs{Data: purlin.StringMap{"edit": edit, "revision": revision, "topic": topic.Name}},
	purlin.ReplaceOnChanges("data.revision")))
owned := ok(corev1.NewConfigMap(ctx, "fixed", &corev1.ConfigMapArgs{Metadata: &metav1.ObjectMetaArgs{Name: purlin.String("fixed")},
	Data: purlin.StringMap{"base": base}}, purlin.ReplaceOnChanges("data.base")))
ok(corev1.NewConfigMapPatch(ctx, "ours", &corev1.ConfigMapPatchArgs{Metadata: &metav1.ObjectMetaArgs{Name: purlin.String("fixed")},
	Data: purlin.StringMap{"edit": edit}}, purlin.DependsOn(owned)))
ok(corev1.NewConfigMapPatch(ctx, "theirs", &corev1.ConfigMapPatchArgs{
	Metadata: &metav1.ObjectMetaArgs{Name: purlin.String("theirs"),
		Annotations: purlin.StringMap{"pulumi.com/patchForce": purlin.String("true")}},
	Data: purlin.StringMap{"taken": edit, "network": auto.Name}}))
`

const victimObjects = 12

// target is what a run of victim should leave.
type target struct {
	exists               bool
	edit, revision, base int
}

// phases are the changes that are cut short in turn, each with its least number of steps.
var phases = []struct {
	name   string
	steps  int
	change func(*target)
}{
	{"create", 12, func(g *target) { g.exists = true }},
	{"update", 7, func(g *target) { g.edit++ }},
	{"create-first replacement", 12, func(g *target) { g.revision++ }},
	{"delete-first replacement", 8, func(g *target) { g.base++ }},
	{"destroy", 12, func(g *target) { g.exists = false }},
}

// killer kills runs of victim, and keeps count of what it hit.
type killer struct {
	*project
	front     *front
	random    *rand.Rand
	namespace string
	hits      map[string]int
}

func TestKillAtRandomInstants(t *testing.T) {
	t.Parallel()
	const seeds, rounds = 2, 25
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			k := newKiller(t, seed)
			var now target
			for round := range rounds {
				now = k.round(round, now)
			}
			t.Logf("kills that left intents open: %v", k.hits)
			for what, least := range map[string]int{"any": rounds / 2, "recovery": 1, "google-native": 1, "kubernetes": 1,
				string(state.Create): 1, string(state.Update): 1, string(state.Delete): 1} {
				if k.hits[what] < least {
					t.Errorf("%s: %d kills landed in a step, want at least %d", what, k.hits[what], least)
				}
			}
		})
	}
}

func newKiller(t *testing.T, seed uint64) *killer {
	p := newProject(t, "victim", emulator.Options{OpTime: 40 * time.Millisecond, Latency: 5 * time.Millisecond},
		"compute/v1:Subnetwork", "compute/v1:Firewall", "deploymentmanager/alpha:Deployment", "pubsub/v1:Topic", "monitoring/v1:Dashboard",
		"core/v1:ConfigMap", "core/v1:ConfigMapPatch")
	k := &killer{
		project: p, front: p.front(), random: rand.New(rand.NewPCG(seed, 3)), namespace: fmt.Sprint("victim-", seed), hits: map[string]int{},
	}
	p.useCluster(k.namespace)
	p.write("main.go", withGoogle(program("victim", victim), "victim", "pubsub/v1", "monitoring/v1"))
	status, reply := cluster.Do(t, "POST", configMaps(k.namespace), `{"metadata":{"name":"theirs"},"data":{"taken":"before"}}`)
	if status != http.StatusCreated {
		t.Fatal(reply)
	}
	return k
}

func configMaps(namespace string) string { return "/api/v1/namespaces/" + namespace + "/configmaps" }

// aim returns the command that leads to a target.
func (k *killer) aim(g target) []string {
	k.env["EDIT"], k.env["REVISION"], k.env["BASE"] = fmt.Sprint("e", g.edit), fmt.Sprint("r", g.revision), fmt.Sprint("b", g.base)
	if g.exists {
		return []string{"up", "--yes", "--json", "--allow-data-loss", "*"}
	}
	return []string{"destroy", "--yes", "--json"}
}

// round kills one change, perhaps its recovery too, and lets plain commands finish.
func (k *killer) round(round int, from target) target {
	phase, to := phases[round%len(phases)], from
	phase.change(&to)
	step, delay := 1+k.random.IntN(phase.steps), time.Duration(k.random.IntN(12_000))*time.Microsecond
	again, calls, turnBack := k.random.IntN(2) == 0, 1+k.random.Int32N(3), k.random.IntN(5) == 0
	k.t.Logf("round %d: %s, killed %v into step %d; again %v, turning back %v", round, phase.name, delay, step, again, turnBack)

	b := k.launch(k.aim(to)...)
	b.expect(b.printed(startEvent, step))
	time.Sleep(delay)
	b.kill()
	if open := k.countHits(); again && open["google-native"] {
		k.killRecovery(to, calls)
	}
	if turnBack { // the next command need not be the one that was cut short
		k.converge(from)
	}
	k.converge(to)
	return to
}

func (k *killer) countHits() map[string]bool {
	snapshot, hit := k.stored(), map[string]bool{}
	for _, intent := range snapshot.Intents {
		pkg, _, _ := strings.Cut(snapshot.Subject(intent).URN.Type(), ":")
		hit["any"], hit[pkg], hit[string(intent.Op)] = true, true, true
	}
	for what := range hit {
		k.hits[what]++
	}
	return hit
}

// killRecovery kills the next run at one of its first calls to Google.
func (k *killer) killRecovery(to target, calls int32) {
	before, reached := k.stored(), make(chan struct{})
	var seen atomic.Int32
	k.front.on(func(_ *http.Request, serve func()) {
		if seen.Add(1) == calls {
			close(reached)
		}
		serve()
	})
	b := k.launch(k.aim(to)...)
	b.reaches(reached)
	b.kill()
	for key, intent := range k.stored().Intents {
		if earlier := before.Intents[key]; earlier != nil && earlier.RequestID == intent.RequestID {
			k.hits["recovery"]++
			return
		}
	}
}

func (k *killer) converge(g target) {
	k.t.Helper()
	k.ok(k.aim(g)...)
	k.front.drain()
	if !g.exists {
		k.holds(0, 0)
		k.isEmpty()
		return
	}
	k.ok("preview", "--expect-no-changes")
	k.holds(victimObjects, 0)
	k.googleIsWhole()
	k.clusterIsWhole()
	if k.t.Failed() {
		k.t.FailNow()
	}
}

func (k *killer) setting(name string) string { return strconv.Quote(k.env[name]) }

func (k *killer) googleIsWhole() {
	stored, err := k.google.Objects()
	must(k.t, err)
	got := map[string]int{}
	for _, object := range stored {
		got[object.Collection]++
	}
	want := map[string]int{"networks": 2, "subnetworks": 2, "firewalls": 1, "deployments": 1, "b": 1, "topics": 1, "dashboards": 1}
	if !maps.Equal(got, want) {
		k.t.Fatalf("Google has %v, want %v", got, want)
	}
	for _, network := range k.objects("networks") {
		if network.Get("name").Text() == "fixed" {
			has(k.t, network, "description", k.setting("BASE"))
		} else {
			has(k.t, network, "description", k.setting("REVISION"))
		}
	}
	has(k.t, k.only("firewalls"), "description", k.setting("EDIT"))
	has(k.t, k.only("deployments"), "description", k.setting("EDIT"))
	has(k.t, k.only("b"), "name", strconv.Quote("logs-"+k.env["REVISION"]))
	for _, collection := range []string{"topics", "dashboards"} {
		has(k.t, k.only(collection), "labels.edit", k.setting("EDIT"), "labels.revision", k.setting("REVISION"))
	}
}

// liveMaps returns a namespace's ConfigMaps by name, less the one that the cluster makes.
func liveMaps(t *testing.T, namespace string) map[string]value.Value {
	_, list := cluster.Do(t, "GET", configMaps(namespace), "")
	live := map[string]value.Value{}
	for _, item := range list.Get("items").Items() {
		live[item.Get("metadata", "name").Text()] = item
	}
	delete(live, "kube-root-ca.crt")
	return live
}

func (k *killer) clusterIsWhole() {
	live := liveMaps(k.t, k.namespace)
	if len(live) != 3 {
		k.t.Fatalf("the cluster has %v, want three ConfigMaps", live)
	}
	has(k.t, live["fixed"], "data.base", k.setting("BASE"), "data.edit", k.setting("EDIT"))
	has(k.t, live["theirs"], "data.taken", k.setting("EDIT"))
	for name, object := range live {
		if strings.HasPrefix(name, "auto-") {
			has(k.t, object, "data.edit", k.setting("EDIT"), "data.revision", k.setting("REVISION"),
				"data.topic", k.only("topics").Get("name").String())
		} else if n := strings.Count(object.Get("metadata", "managedFields").String(), "purlin-patch-"); n != 1 {
			k.t.Errorf("%s has %d patches, want 1: %v", name, n, object)
		}
	}
}

func (k *killer) isEmpty() {
	live := liveMaps(k.t, k.namespace)
	theirs := live["theirs"]
	if left := k.objects(); len(left) != 0 || len(live) != 1 || strings.Contains(theirs.String(), "purlin") {
		k.t.Fatalf("the destroy left %v and %v", left, live)
	}
	has(k.t, theirs, "data", `{"taken":"before"}`)
}

func TestKillDuringALargeCreate(t *testing.T) {
	t.Parallel()
	const objects = 300
	p := newProject(t, "large", emulator.Options{}, "core/v1:ConfigMap")
	p.useCluster("large")
	p.write("main.go",
		program("large", fmt.Sprintf(`for i := range %d { ok(corev1.NewConfigMap(ctx, fmt.Sprint("map-", i), nil)) }`, objects)))
	p.killMidway(objects / 3)
	made := liveMaps(t, "large")
	if len(made) == 0 {
		t.Fatal("nothing was made before the kill")
	}

	p.ok("up", "--yes")
	p.ok("preview", "--expect-no-changes")
	p.holds(objects, 0)
	live := liveMaps(t, "large")
	if len(live) != objects {
		t.Errorf("the cluster has %d ConfigMaps, want %d", len(live), objects)
	}
	for name, object := range made {
		has(t, live[name], "metadata.uid", object.Get("metadata", "uid").String())
	}
	p.ok("destroy", "--yes")
	if left := liveMaps(t, "large"); len(left) != 0 {
		t.Errorf("the destroy left %d ConfigMaps", len(left))
	}
}
