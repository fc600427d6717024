package pulumi_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"
	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/pulumi"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	native "github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/kubernetes"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

var cluster controlplanetest.Shared

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

var errRefused = errors.New("the user said no")

func noEnv(string) string { return "" }

// world is a namespace, the export of what Pulumi made there, and a stack to adopt it into.
type world struct {
	*testing.T
	namespace string
	export    []checkpoint.Resource
	model     engine.Stack
	notices   []string
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, namespace: strings.ToLower(t.Name()[:min(len(t.Name()), 50)])}
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "state.db"))
	w.must(err)
	t.Cleanup(func() { w.must(store.Close()) })
	identity, err := age.GenerateX25519Identity()
	w.must(err)
	keyring := &secrets.Keyring{Identities: identity.String()}
	config := value.Object{
		"kubernetes:kubeconfig": value.String(string(cluster.Get(t).Kubeconfig())), "kubernetes:namespace": value.String(w.namespace),
	}
	w.model = engine.Stack{
		Project: "shop", Name: "dev", Store: store, Keyring: keyring,
		NewBox: func() (*secrets.Box, error) { return keyring.NewBox(nil) },
		Config: func() (value.Object, error) { return config, nil },
		Events: func(e engine.Event) { w.notices = append(w.notices, e.Text) },
	}
	w.send("POST", "", w.parse("metadata: {name: "+w.namespace+"}"))
	w.add(dialect.RootType, "shop-dev", checkpoint.Header{})
	w.add(goal.ProviderType+"kubernetes", "default_4_32_0", checkpoint.Header{Custom: true, ID: "1"})
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) wantError(err error, text string) {
	w.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		w.Errorf("want %q, got %v", text, err)
	}
}

func (w *world) parse(text string) (v value.Value) {
	w.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	w.must(err)
	w.must(v.UnmarshalJSON(data))
	return v
}

func (w *world) want(got value.Value, text string) {
	w.Helper()
	if !value.Equal(got, w.parse(text)) {
		w.Errorf("got %s, want %s", got.JSON(), text)
	}
}

func (w *world) send(method, path string, body value.Value) value.Value {
	w.Helper()
	if path != "" {
		path = "/" + w.namespace + "/" + path
	}
	status, reply := cluster.Do(w, method, "/api/v1/namespaces"+path, strings.TrimPrefix(string(body.JSON()), "null"))
	if status >= 300 && (method != "GET" || status != 404) {
		w.Fatalf("%s %s: %s", method, path, reply)
	}
	return reply
}

func (w *world) get(path string) value.Value { w.Helper(); return w.send("GET", path, value.Value{}) }

// add returns the new entry, which is good until the next call.
func (w *world) add(token, name string, h checkpoint.Header) *checkpoint.Resource {
	h.URN = urn.New("dev", "shop", "", token, name)
	w.export = append(w.export, checkpoint.Resource{Header: h})
	return &w.export[len(w.export)-1]
}

// deploy writes an object as Pulumi does under a manager, and adds it to the export.
func (w *world) deploy(kind, logical, manager, inputs string) *checkpoint.Resource {
	w.Helper()
	target := strings.TrimSuffix(kind, "Patch")
	body := w.parse(fmt.Sprintf("{apiVersion: v1, kind: %s, %s}", target, inputs))
	name := body.Get("metadata", "name").Text()
	r := w.add("kubernetes:core/v1:"+kind, logical, checkpoint.Header{
		Custom: true, ID: w.namespace + "/" + name, Parent: w.export[0].URN, Provider: w.export[1].Reference(),
	})
	r.Inputs = body.Fields()
	method, path, query := "APPLY", strings.ToLower(target)+"s", "?fieldManager="+manager
	if manager == "pulumi-kubernetes" {
		method, body = "POST", body.With(value.Keys("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"),
			value.String(string(body.JSON())))
	} else {
		path, query = path+"/"+name, query+"&force=true"
	}
	r.Outputs = w.send(method, path+query, body).With(value.Keys("__fieldManager"), value.String(manager)).Fields()
	return r
}

// stack has fresh providers, as each command does.
func (w *world) stack() *engine.Stack {
	stack := w.model
	stack.Packages = engine.PackagesOf(map[string]engine.Package{"kubernetes": {
		New: native.New(native.Options{Schemas: catalog.Source(), Getenv: noEnv}), ConfigPrefixes: []string{"kubernetes:"},
		Credentials: func(value.Object) []string { return []string{"kubeconfig"} },
	}})
	return &stack
}

func dialects() dialect.Set { return dialect.Set{"kubernetes": kubernetes.New(noEnv)} }

func (w *world) adopt(p program, answer error) (*plan.Plan, error) {
	stack := w.stack()
	source, err := pulumi.NewSource(stack, dialects(), w.export)
	if err != nil {
		return nil, err
	}
	pipeline := adopt.Pipeline{
		Stack: stack, Command: pulumi.Command,
		Trial: engine.Request{Mode: plan.Up, Program: p}, Accept: func(*plan.Plan) error { return answer },
	}
	return pipeline.Run(w.Context(), source)
}

// adoptUnchanged wants an empty plan.
func (w *world) adoptUnchanged(p program) {
	w.Helper()
	shown, err := w.adopt(p, errRefused)
	if errors.Is(err, errRefused) {
		for _, step := range shown.All() {
			w.Log(step.URN.Label(), step.Action, step.Changes, step.Options)
		}
	}
	w.must(err)
}

func (w *world) up(p program, want plan.Summary) {
	w.Helper()
	for range 2 { // the second has nothing to do
		outcome, err := w.stack().Apply(w.Context(), engine.Request{Mode: plan.Up, Program: p})
		w.must(err)
		outcome.Summary.Same = 0
		if outcome.Summary != want {
			w.Fatalf("up did %+v, want %+v", outcome.Summary, want)
		}
		want = plan.Summary{}
	}
}

func (w *world) wantNoStack() {
	w.Helper()
	if _, err := w.stack().Load(w.Context()); !errors.Is(err, state.ErrNoStack) {
		w.Errorf("a stack was kept: %v", err)
	}
}

func (w *world) goal(kind, name, inputs string) goal.Goal {
	return goal.Goal{
		URN: urn.New(w.model.Name, "shop", "", "kubernetes:core/v1:"+kind, name), Kind: goal.Managed,
		Inputs: w.parse("{" + inputs + "}").Fields(),
	}
}

// onPulumi returns the goals that a program on Pulumi's SDK would state.
func (w *world) onPulumi(goals ...goal.Goal) (p program) {
	for _, g := range goals {
		translated, err := dialects()["kubernetes"].Goal(g, nil)
		w.must(err)
		p = append(p, translated)
	}
	return p
}

// program registers its goals one after another.
type program []goal.Goal

func (p program) Run(_ context.Context, _ goal.Info, monitor goal.Monitor) error {
	var all []urn.URN
	for _, g := range p {
		all = append(all, g.URN)
	}
	if err := monitor.Declare(all); err != nil {
		return err
	}
	for _, g := range p {
		done := make(chan struct{})
		monitor.Register(g, func(goal.Result) { close(done) })
		<-done
	}
	return nil
}
