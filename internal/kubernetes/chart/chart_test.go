package chart_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/kube"
)

func TestInstallUpgradeAndDestroy(t *testing.T) {
	w := newWorld(t, "plain")
	w.args.Values = map[string]any{"keep": true, "count": int64(12345678), "dropped": nil}
	w.up()
	w.equal(w.setting("count")+", "+w.setting("dropped")+", "+w.setting("revision"), "12345678, gone, 1 false")

	w.do("PATCH", "/api/v1/NS/configmaps/settings", `{"data":{"greeting":"edited"}}`)
	w.contains(w.up(), "edited")
	w.equal(w.setting("greeting")+", "+w.setting("revision"), "hello, 1 false")

	w.args.Values["greeting"] = "hi"
	w.up()
	w.equal(w.setting("greeting")+", "+w.setting("revision"), "hi, 2 true")

	const kept = "/apis/charts.example.com/v1/NS/widgets/kept"
	uid := w.get(kept).Get("metadata", "uid").String()
	w.destroy()
	w.equal(w.setting("greeting"), "")
	w.up() // it finds the CRD, and takes back what was kept
	w.equal(w.get(kept).Get("metadata", "uid").String(), uid)
}

func TestAnUpgradeLeavesCRDsUnlessAsked(t *testing.T) {
	w := newWorld(t, "plain")
	w.args.Chart = t.TempDir()
	w.must(os.CopyFS(w.args.Chart, os.DirFS("testdata/plain")))
	definition, err := os.ReadFile("testdata/plain/crds/widgets.yaml")
	w.must(err)
	follow := false
	w.stack.Program = func(ctx *purlin.Context) error {
		w.args.Transform = func(o *kube.Object) error {
			if follow {
				o.Options = nil
			}
			return nil
		}
		_, err := kube.NewChart(ctx, "app", &w.args)
		return err
	}
	upWith := func(shortName string) string {
		text := strings.NewReplacer("charts.", "upgrades.", "plural:", "shortNames: ["+shortName+"], plural:").Replace(string(definition))
		w.must(os.WriteFile(filepath.Join(w.args.Chart, "crds", "widgets.yaml"), []byte(text), 0o600))
		w.up()
		live := w.get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.upgrades.example.com")
		return live.Get("spec", "names", "shortNames").String()
	}
	w.equal(upWith("old"), `["old"]`)
	w.equal(upWith("new"), `["old"]`)
	follow = true
	w.equal(upWith("new"), `["new"]`)
}

func TestRandomValuesAreKept(t *testing.T) {
	w := newWorld(t, "plain")
	w.args.Values["random"] = true
	w.equal(w.preview().String(), w.preview().String()) // as a saved plan needs
	w.up()
	before := w.get("/api/v1/NS/secrets/login")
	password := before.Get("data", "password").Text()

	w.args.Values["greeting"] = "hi"
	w.contains(w.up(), "Secret login: data.password", "Secret login: metadata.annotations.rendered")
	after := w.get("/api/v1/NS/secrets/login")
	w.equal(after.Get("data", "password").Text(), password)
	w.equal(after.Get("data", "copy").Text(), password)
	plain, err := value.DecodeBytes(password)
	w.must(err)
	again, err := value.DecodeBytes(after.Get("data", "again").Text())
	w.must(err)
	w.equal(string(again), "user:"+string(plain))

	for _, w.args.Values["password"] = range []any{"given", nil} { // the last one that was given stays
		w.up()
		w.equal(w.get("/api/v1/NS/secrets/login").Get("data", "password").Text(), "Z2l2ZW4=")
	}
}

func TestSecretValuesStaySecret(t *testing.T) {
	w := newWorld(t, "plain")
	const token = "correct-horse"
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(token)))
	w.args.Values["token"] = purlin.Secret(purlin.String(token))
	shown := w.up()
	w.equal(w.setting("url")+" "+w.setting("hash"), "https://app:"+token+"@example.com "+hash)
	w.contains(shown, "hello")
	stored := []byte(shown)
	files, err := filepath.Glob(w.stack.Project.State + "*")
	w.must(err)
	for _, file := range files {
		data, _ := os.ReadFile(file) // one may be a folder
		stored = append(stored, data...)
	}
	if bytes.Contains(stored, []byte(token)) || bytes.Contains(stored, []byte(hash)) {
		t.Error("the plan or the state holds the secret, or its hash, in clear")
	}
}

func TestUnknownValuesTakeAFurtherRound(t *testing.T) {
	w := newWorld(t, "plain")
	source, uid := "one", ""
	w.stack.Program = func(ctx *purlin.Context) error {
		namespace := purlin.String(w.namespace)
		first, err := kube.NewManifests(ctx, "first", &kube.ManifestsArgs{
			Text: "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + source + "}}", Namespace: namespace,
		})
		w.must(err)
		made, err := first.Resource("ConfigMap", source)
		w.must(err)
		w.args.Values["greeting"] = kube.Field[string](made, "metadata.uid")
		chart, err := w.chart(ctx)
		w.must(err)
		settings, err := chart.Resource("ConfigMap", "settings")
		w.must(err)
		ctx.Export("greeting", kube.Field[string](settings, "data.greeting"))
		_, err = kube.NewManifests(ctx, "last", &kube.ManifestsArgs{
			Text: "{apiVersion: v1, kind: ConfigMap, metadata: {name: last}}", Namespace: namespace,
		}, purlin.DependsOn(chart))
		return err
	}
	for _, source = range []string{"one", "two"} {
		plan := w.preview()
		w.contains(plan.String(), `the chart "app" is planned in a further round`)
		for _, step := range plan.Steps {
			if !strings.Contains(string(step.URN), "first/") || len(plan.OutputChanges) > 0 {
				t.Fatalf("the plan goes beyond what is known:\n%s", plan)
			}
		}
		w.up()
		greeting := w.get("/api/v1/NS/configmaps/"+source).Get("metadata", "uid").Text()
		w.equal(w.setting("greeting"), greeting)
		outputs, err := w.stack.Outputs(t.Context())
		w.must(err)
		w.contains(fmt.Sprint(outputs), greeting)
		now := w.get("/api/v1/NS/configmaps/last").Get("metadata", "uid").Text()
		if now == "" || uid != "" && now != uid {
			t.Fatalf("what depends on the chart has the uid %q, after %q", now, uid)
		}
		uid = now
	}
	w.equal(w.get("/api/v1/NS/configmaps/one").String(), "null")

	source = "three" // a targeted run takes in what the chart needs
	_, err := w.stack.Up(t.Context(), auto.Options{Targets: []string{"app"}})
	w.must(err)
	w.equal(w.setting("greeting"), w.get("/api/v1/NS/configmaps/three").Get("metadata", "uid").Text())
}

func TestAChartWaitsForWhatItAsksTheClusterFor(t *testing.T) {
	w := newWorld(t, "plain")
	text := "{apiVersion: v1, kind: ConfigMap, metadata: {name: lender}, data: {word: lent}}"
	w.stack.Program = func(ctx *purlin.Context) error {
		repeated := text + "\n---\n" + text // which counts once
		first, err := kube.NewManifests(ctx, "first", &kube.ManifestsArgs{Text: repeated, Namespace: w.args.Namespace})
		w.must(err)
		_, err = w.chart(ctx, purlin.DependsOn(first))
		return err
	}
	w.contains(w.preview().String(), `"app/settings"`) // it asks for nothing yet

	w.args.Values["borrow"] = "lender"
	w.contains(w.up(), "it looks up the ConfigMap")
	w.equal(w.setting("borrowed"), "lent")

	definition, err := os.ReadFile("testdata/plain/crds/widgets.yaml")
	w.must(err)
	text = strings.NewReplacer("charts.", "gadgets.", "idget", "izmo").Replace(string(definition))
	w.args.Values = map[string]any{"gadgets": true}
	w.contains(w.up(), "it asks whether the cluster serves gadgets.example.com")
	w.equal(w.setting("gadgets"), "served")
}

func TestAnUnknownClusterTakesAFurtherRound(t *testing.T) {
	w := newWorld(t, "hooked")
	jobs, source := w.runJobs(), "one"
	w.stack.Program = func(ctx *purlin.Context) error {
		text := "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + source + "}}"
		first, err := kube.NewManifests(ctx, "first", &kube.ManifestsArgs{Text: text, Namespace: w.args.Namespace})
		w.must(err)
		made, err := first.Resource("ConfigMap", source)
		w.must(err)
		kubeconfig := purlin.Apply(kube.Field[string](made, "metadata.uid"), func(string) (string, error) {
			return string(cluster.Get(t).Kubeconfig()), nil
		})
		late, err := purlin.NewKubernetesProvider(ctx, "late", &purlin.KubernetesProviderArgs{Kubeconfig: kubeconfig})
		w.must(err)
		_, err = w.chart(ctx, purlin.Provider(late))
		return err
	}
	w.contains(w.up(), "its cluster is not known yet")
	w.equal(jobs.take(), "z-light: a-heavy: after:hello")
	source = "two"
	w.contains(w.up(), "its cluster is not known yet")
	w.equal(jobs.take(), "")
	w.destroy()
	w.equal(jobs.take(), "drain:hello sweep:")
}

func (w *world) helmInstall(args ...string) {
	home := w.TempDir()
	kubeconfig := filepath.Join(home, "kubeconfig")
	w.must(os.WriteFile(kubeconfig, cluster.Get(w).Kubeconfig(), 0o600))
	args = append([]string{"install", "app", w.args.Chart, "--namespace", w.namespace, "--skip-crds"}, args...)
	command := exec.CommandContext(w.Context(), helmPath, args...)
	command.Env = []string{"HOME=" + home, "KUBECONFIG=" + kubeconfig}
	if out, err := command.CombinedOutput(); err != nil {
		w.Fatalf("%v: %s", err, out)
	}
}

func TestTakeoverKeepsTheObjects(t *testing.T) {
	w := newWorld(t, "plain")
	w.helmInstall("--set", "random=true")
	identify := func() string {
		login := w.get("/api/v1/NS/secrets/login")
		return fmt.Sprint(login.Get("metadata", "uid"), login.Get("data", "password"), len(w.get("/api/v1/NS/secrets").Get("items").Items()))
	}
	before := identify()
	w.args.Values["random"] = true
	w.contains(w.up(), "kubectl delete secret -n "+w.namespace+" -l owner=helm,name=app")
	w.equal(identify()+w.setting("revision"), before+"1 false")

	w.args.Values["greeting"] = "hi"
	w.up()
	w.equal(identify()+w.setting("revision"), before+"2 true")
}

func TestAnotherStacksReleaseIsNotTaken(t *testing.T) {
	w := newWorld(t, "plain")
	w.up()
	w.stack.Name = "other"
	_, err := w.stack.Preview(t.Context(), auto.Options{})
	w.contains(fmt.Sprint(err), "already exists")
}

func TestBadArguments(t *testing.T) {
	w := newWorld(t, "plain")
	good := w.args
	for want, spoil := range map[string]func(){
		"nowhere":     func() { w.args.Chart = "testdata/nowhere" },
		"ValuesFiles": func() { w.args.ValuesFiles = []string{"missing.yaml"} },
		"all.yaml":    func() { w.args.Values = map[string]any{"token": []int{1}} },
	} {
		w.args = good
		spoil()
		_, err := w.stack.Preview(t.Context(), auto.Options{})
		w.contains(fmt.Sprint(err), `"app"`, want)
	}
	_, err := w.stack.Up(t.Context(), auto.Options{Excludes: []string{"app"}})
	w.must(err)
}
