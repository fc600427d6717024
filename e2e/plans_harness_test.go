package e2e

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// item is one resource for listProgram to declare. Uses, Parent, Via and After name earlier items.
type item struct {
	Kind, Name, Fixed, Text             string
	Uses, Parent, Via, After            string
	Protect, Retain, DeleteFirst, Moved bool
	Ignore, ReplaceOn, Was, Import      string
	Hurry                               bool
}

// listProgram declares the items in $ITEMS, so that one build serves every story.
const listProgram = `package main
import (
	"encoding/json"; "fmt"; "os"; "time"
	"github.com/purlin-iac/purlin"
	beta "plans/gen/google/compute/beta"
	compute "plans/gen/google/compute/v1"
	storage "plans/gen/google/storage/v1"
	corev1 "plans/gen/kubernetes/core/v1"
	metav1 "plans/gen/kubernetes/meta/v1"
)
type item struct {
	Kind, Name, Fixed, Text, Uses, Parent, Via, After, Ignore, ReplaceOn, Was, Import string
	Protect, Retain, DeleteFirst, Moved, Hurry bool
}
var made, gives = map[string]purlin.Resource{}, map[string]purlin.Output[string]{}
func ok[T any](v T, err error) T { if err != nil { panic(err) }; return v }
func set(text string) purlin.Input[string] { if text == "" { return nil }; return purlin.String(text) }
func options(i item) []purlin.Option {
	o := []purlin.Option{purlin.Parent(made[i.Parent]), purlin.DependsOn(made[i.After]), purlin.Import(i.Import)}
	if i.Via != "" { o = append(o, purlin.Provider(made[i.Via].(*purlin.ProviderResource))) }
	if i.Protect { o = append(o, purlin.Protect()) }
	if i.Retain { o = append(o, purlin.RetainOnDelete()) }
	if i.DeleteFirst { o = append(o, purlin.DeleteBeforeReplace()) }
	if i.Ignore != "" { o = append(o, purlin.IgnoreChanges(i.Ignore)) }
	if i.ReplaceOn != "" { o = append(o, purlin.ReplaceOnChanges(i.ReplaceOn)) }
	if i.Was != "" || i.Moved { o = append(o, purlin.Aliases(purlin.Alias{Name: i.Was, NoParent: i.Moved})) }
	if i.Hurry { o = append(o, purlin.Timeout(500*time.Millisecond)) }
	return o
}
func declare(ctx *purlin.Context, i item) (r purlin.Resource, gave purlin.Output[string]) {
	n, name, text, used, o := i.Name, set(i.Fixed), set(i.Text), gives[i.Uses], options(i)
	switch i.Kind {
	case "network":
		r := ok(compute.NewNetwork(ctx, n, &compute.NetworkArgs{Name: name, Description: text, AutoCreateSubnetworks: purlin.Bool(false)}, o...))
		ctx.Export(n, purlin.Apply3(r.Name, purlin.Has(r.Description), purlin.OrElse(r.Description, purlin.String("none")),
			func(name string, has bool, text string) (string, error) { return fmt.Sprintln(name, has, text), nil }))
		return r, r.SelfLink
	case "beta network":
		r := ok(beta.NewNetwork(ctx, n, &beta.NetworkArgs{Name: name, AutoCreateSubnetworks: purlin.Bool(false)}, o...))
		return r, r.SelfLink
	case "subnet":
		r := ok(compute.NewSubnetwork(ctx, n, &compute.SubnetworkArgs{Name: name, Network: used,
			Region: set("us-central1"), IpCidrRange: set("10.0.0.0/24")}, o...))
		return r, r.CreationTimestamp
	case "template":
		r := ok(compute.NewNodeTemplate(ctx, n, &compute.NodeTemplateArgs{Name: name,
			Description: text, Region: set("us-central1"), NodeType: set("n2-node-80-640")}, o...))
		return r, r.SelfLink
	case "group":
		return ok(compute.NewNodeGroup(ctx, n, &compute.NodeGroupArgs{Name: name, NodeTemplate: used,
			Zone: set("us-central1-a"), InitialNodeCount: purlin.Int(1)}, o...)), gave
	case "bucket":
		r := ok(storage.NewBucket(ctx, n, &storage.BucketArgs{Name: name, StorageClass: set("STANDARD"),
			Labels: purlin.StringMap{"team": text, "uses": used}}, o...))
		return r, r.Name
	case "two-faced bucket":
		return ok(storage.NewBucket(ctx, n, &storage.BucketArgs{Labels: purlin.StringMap{"team": set(fmt.Sprint(ctx.Preview()))}}, o...)), gave
	case "unplanned bucket":
		if !ctx.Preview() { r = ok(storage.NewBucket(ctx, n, nil)) }
	case "bucket in a callback":
		ctx.Export(n, purlin.Apply(used, func(string) (bool, error) { _, err := storage.NewBucket(ctx, n, nil); return true, err }))
	case "panic":
		ctx.Export(n, purlin.Apply(used, func(string) (bool, error) { panic("no luck") }))
	case "map":
		return ok(corev1.NewConfigMap(ctx, n, &corev1.ConfigMapArgs{Metadata: &metav1.ObjectMetaArgs{Name: name},
			Data: purlin.StringMap{"text": text}}, o...)), gave
	case "secret":
		return ok(corev1.NewSecret(ctx, n, &corev1.SecretArgs{Metadata: &metav1.ObjectMetaArgs{Name: name},
			StringData: purlin.StringMap{"text": text, "uses": used}}, o...)), gave
	case "component":
		return ok(purlin.NewComponent(ctx, "acme:web:Site", n, o...)), gave
	case "google":
		return ok(purlin.NewGoogleProvider(ctx, n, &purlin.GoogleProviderArgs{Project: text})), gave
	case "cluster":
		args := &purlin.KubernetesProviderArgs{Namespace: text}
		if i.Uses != "" { args.Kubeconfig = purlin.Apply(used, func(string) (string, error) { return os.Getenv("LATE_KUBECONFIG"), nil }) }
		return ok(purlin.NewKubernetesProvider(ctx, n, args)), gave
	case "id":
		r := ok(purlin.NewRandomID(ctx, n, &purlin.RandomIDArgs{Keepers: purlin.StringMap{"text": text}}))
		return r, r.Hex
	case "password":
		r := ok(purlin.NewRandomPassword(ctx, n, nil))
		ctx.Export(n, r.Result)
		return r, r.Result
	default:
		panic(i.Kind)
	}
	return r, gave
}
func main() { purlin.Run(func(ctx *purlin.Context) error {
	var items []item
	err := json.Unmarshal([]byte(os.Getenv("ITEMS")), &items)
	for _, i := range items { made[i.Name], gives[i.Name] = declare(ctx, i) }
	return err
}) }
`

// TestPlans tells its stories in one folder, each with a state and an emulator of its own.
func TestPlans(t *testing.T) {
	t.Parallel()
	shared := newProject(t, "plans", emulator.Options{}, "compute/v1:Subnetwork", "compute/v1:NodeTemplate", "compute/v1:NodeGroup",
		"compute/beta:Network", "storage/v1:Bucket", "core/v1:ConfigMap", "core/v1:Secret")
	shared.useCluster("plans")
	shared.write("main.go", listProgram)
	shared.declares(item{Kind: "password", Name: "makes the key"})
	shared.ok("up", "--yes")
	for name, story := range map[string]func(*project){
		"drift": driftIsShownAndRepaired, "trust state": stateIsTrusted, "cluster drift": clusterDriftIsRepaired,
		"fixed name": dependentsMakeWay, "template": templateIsSwapped, "moves": movesWriteNothing, "aliases": aliasesKeepObjects,
		"existing": nothingIsTakenOver, "protect": protectionLivesInState, "selection": runsAreNarrowed,
		"options": optionsAreObeyed, "timeout": stepsTimeOut, "providers": providersAreExplicit, "random": randomValuesStay,
		"deviation": applyKeepsToThePlan, "callbacks": callbacksAreChecked, "saved": savedPlanApplies, "stale": stalePlansAreRefused,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(shared.apart(t, emulator.Options{}))
		})
	}
}

// apart returns the same folder with an empty state and a new emulator.
func (p *project) apart(t *testing.T, options emulator.Options) *project {
	options.LogSize = 10_000
	google, err := emulator.New(options)
	must(t, err)
	server := httptest.NewServer(google)
	t.Cleanup(server.Close)
	other := &project{t: t, dir: p.dir, google: google, env: maps.Clone(p.env)}
	other.env["PURLIN_GOOGLE_ENDPOINT"], other.env["PURLIN_STATE"] = server.URL, "sqlite://"+
		filepath.ToSlash(filepath.Join(t.TempDir(), "state.db"))
	other.ok("stack", "new", "dev") // the folder's note tells of another state
	return other
}

// checkout returns a copy of the folder, with the same state and cloud.
func (p *project) checkout() *project {
	other := &project{t: p.t, dir: filepath.Join(p.t.TempDir(), "copy"), google: p.google, env: maps.Clone(p.env)}
	entries, err := os.ReadDir(p.dir)
	must(p.t, err)
	must(p.t, os.Mkdir(other.dir, 0o700))
	for _, entry := range entries {
		switch from := filepath.Join(p.dir, entry.Name()); {
		case entry.Name() == ".purlin":
		case entry.IsDir():
			must(p.t, os.CopyFS(filepath.Join(other.dir, entry.Name()), os.DirFS(from)))
		default:
			other.write(entry.Name(), read(p.t, from))
		}
	}
	return other
}

func (p *project) declares(items ...item) *project {
	data, err := json.Marshal(items)
	must(p.t, err)
	p.env["ITEMS"] = string(data)
	return p
}

// applies runs up once, with the emulator's log cleared.
func (p *project) applies(want plan.Summary, flags ...string) result {
	p.t.Helper()
	p.google.ClearRequests()
	return p.does(want, append([]string{"up", "--yes"}, flags...)...)
}

// refuses checks that up fails, and sends Google no write.
func (p *project) refuses(flags ...string) result {
	p.t.Helper()
	p.google.ClearRequests()
	r := p.fails(append([]string{"up", "--yes"}, flags...)...)
	p.wrote()
	return r
}

func (p *project) settled() {
	p.t.Helper()
	p.ok("preview", "--expect-no-changes")
}

// event returns the first JSON event of a type about the resource with the given name.
func (r result) event(kind, name string) value.Value {
	r.t.Helper()
	for line := range strings.Lines(r.stdout) {
		event, err := value.ParseJSON([]byte(line))
		must(r.t, err)
		if event.Get("type").Text() == kind && urn.URN(event.Get("urn").Text()).Name() == name {
			return event
		}
	}
	r.t.Fatalf("there is no %s event for %q:\n%s", kind, name, r.stdout)
	return value.Value{}
}

// bucket returns the emulator's bucket of that name, or null.
func (p *project) bucket(name string) value.Value {
	buckets := p.objects("b")
	if i := slices.IndexFunc(buckets, func(b value.Value) bool { return b.Get("name").Text() == name }); i >= 0 {
		return buckets[i]
	}
	return value.Value{}
}

func (p *project) hasBuckets(names ...string) {
	p.t.Helper()
	var got []string
	for _, bucket := range p.objects("b") {
		got = append(got, bucket.Get("name").Text())
	}
	if slices.Sort(got); !slices.Equal(got, names) {
		p.t.Errorf("the buckets are %v, want %v", got, names)
	}
}

// inCluster returns an object of the API server, by its path below the namespaces.
func (p *project) inCluster(path string) value.Value {
	p.t.Helper()
	status, object := cluster.Do(p.t, "GET", "/api/v1/namespaces/"+path, "")
	if status != 200 {
		p.t.Fatalf("%s: %s", path, object)
	}
	return object
}

// namedBucket is a bucket that has its name in the cloud too.
func namedBucket(name, team string) item {
	return item{Kind: "bucket", Name: name, Fixed: name, Text: team}
}
