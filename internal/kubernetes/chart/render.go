package chart

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/value"
)

// tool finds helm at first need.
type tool struct {
	locate helm.LocateOptions

	mu    sync.Mutex
	found *helm.Helm
}

func (t *tool) get(ctx context.Context) (_ *helm.Helm, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.found == nil {
		t.found, err = helm.Locate(ctx, t.locate)
	}
	return t.found, err
}

// renderer renders one chart with one release's arguments.
type renderer struct {
	helm    *helm.Helm
	chart   *helm.Chart
	request helm.Request
	values  value.Value
	// template is set for a chart that is only rendered, as by `helm template`: it is never upgraded, and runs no hook.
	template bool
	reads    reads
	// digest changes when the chart or its values do. It is secret if a value is, since one could be guessed from it.
	digest value.Value
	// mayReadClock is false if no render can depend on the time.
	mayReadClock func() bool
}

func (t *tool) newRenderer(ctx context.Context, client *kubeapi.Client, inputs value.Object, namespace string) (r *renderer, err error) {
	for _, key := range []string{"chart", "repo", "version", "release", "namespace", "postRenderer"} {
		if inputs[key].HasSecret() {
			return nil, &diag.Error{Field: key, Cause: errors.New("it is secret, and would be stored in clear"), Next: "give it as plain text"}
		}
	}
	r = &renderer{values: inputs["values"], template: inputs["template"].Bool()}
	r.request = helm.Request{Release: inputs["release"].Text(), Namespace: namespace, Cluster: client, Secrets: secretTexts(r.values)}
	r.request.OnRead = r.reads.note
	if r.helm, err = t.get(ctx); err != nil {
		return nil, err
	}
	dir := filepath.FromSlash(inputs["dir"].Text())
	source := helm.Source{Chart: inputs["chart"].Text(), Repo: inputs["repo"].Text(), Version: inputs["version"].Text()}
	source.Login = helm.Login{Username: inputs["username"].Text(), Password: inputs["password"].Text()}
	if r.chart, err = r.helm.Load(ctx, dir, source); err != nil {
		return nil, err
	}
	parts := []value.Value{value.String(r.chart.Digest), value.Object{}.Value()}
	if len(r.values.Fields()) > 0 {
		parts[1] = r.values
	}
	r.request.KubeVersion, r.request.APIVersions = inputs["kubeVersion"].Text(), textsIn(inputs["apiVersions"])
	r.request.PostRenderer = helm.PostRenderer{Command: textsIn(inputs["postRenderer"]), Dir: dir}
	if manner := value.List(inputs["kubeVersion"], inputs["apiVersions"], inputs["postRenderer"]); slices.ContainsFunc(manner.Items(), isSet) {
		parts = append(parts, manner)
	}
	for _, file := range inputs["valuesFiles"].Items() {
		path := file.Text()
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		content, err := valuesIn(path)
		if err != nil {
			return nil, &diag.Error{Field: "ValuesFiles", Cause: err, Next: "correct the path, which starts at the project's folder"}
		}
		r.request.ValuesFiles, parts = append(r.request.ValuesFiles, path), append(parts, content)
	}
	given := value.List(parts...).JSON()
	r.digest = value.String(fmt.Sprintf("%x", sha256.Sum256(given))).SecretIf(r.values.HasSecret())
	r.mayReadClock = sync.OnceValue(func() bool { return r.chart.MayReadClock(given) })
	return r, nil
}

func isSet(v value.Value) bool { return !v.IsZero() }

func textsIn(list value.Value) (texts []string) {
	for _, item := range list.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// valuesIn returns what stands for a file in the digest. A comment or a line ending must not run the upgrade hooks.
func valuesIn(path string) (value.Value, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return value.Value{}, err
	}
	if tree, ok := parseValues(text); ok {
		return tree, nil
	}
	return value.String(fmt.Sprintf("%x", sha256.Sum256(text))), nil // helm says what is wrong with it, if anything is
}

func parseValues(text []byte) (value.Value, bool) {
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return value.Value{}, false
	}
	tree, err := value.ParseJSON(data)
	return tree, err == nil
}

// output is one render.
type output struct {
	items []*item
	// lookedUp holds the secrets that the chart read from the cluster.
	lookedUp []string
}

func (r *renderer) once(ctx context.Context, rev revision, values value.Value) (output, error) {
	request := r.request
	if !r.template {
		request.Revision, request.Upgrade = rev.number, rev.number > 1
	}
	if err := sdk.Decode(values, &request.Values); err != nil {
		return output{}, err
	}
	rendered, err := r.helm.Render(ctx, r.chart, request)
	if err != nil {
		return output{}, err
	}
	out := output{lookedUp: rendered.LookedUp}
	add := func(role string, objects []manifest.Object) {
		for _, o := range manifest.WithoutRepeats(objects) {
			isDue := object(o.Fields).runsAt(eventsOf["pre"]...) || object(o.Fields).runsAt(eventsOf["post"]...)
			if role != roleHook || isDue {
				out.items = append(out.items, &item{object: object(o.Fields), role: role, source: o.Source})
			}
		}
	}
	add(roleCRD, rendered.CRDs)
	add("", rendered.Manifests)
	add(roleHook, rendered.Hooks)
	return out, nil
}

// withOtherSecrets is empty if the chart takes no other secrets. They are then found by their text alone.
func (r *renderer) withOtherSecrets(ctx context.Context, rev revision) output {
	for _, alter := range []func(string) string{alterAll, alterEnd} {
		if other, err := r.once(ctx, rev, withOtherSecrets(r.values, alter)); err == nil {
			return other
		}
	}
	return output{}
}

// render returns the chart's objects with their secrets marked, and the fields that it draws at random.
// With apart set, the two renders of a chart that may read the clock fall in different seconds, so that a timestamp counts as random.
func (r *renderer) render(ctx context.Context, rev revision, apart bool) ([]*item, []draw, error) {
	apart = apart && r.mayReadClock()
	var second, other output
	var secondErr error
	var renders sync.WaitGroup
	defer renders.Wait()
	if r.values.HasSecret() {
		renders.Go(func() { other = r.withOtherSecrets(ctx, rev) })
	}
	renderAgain := func() { second, secondErr = r.once(ctx, rev, r.values) }
	if !apart {
		renders.Go(renderAgain)
	}
	first, err := r.once(ctx, rev, r.values)
	if err != nil {
		return nil, nil, err
	}
	if apart {
		_ = kubeapi.Pause(ctx, time.Until(time.Now().Truncate(time.Second).Add(time.Second))) // the render reports the context's end
		renderAgain()
	}
	if renders.Wait(); secondErr != nil {
		return nil, nil, secondErr
	}
	draws, err := findDraws(first.items, second.items)
	if err != nil {
		return nil, nil, err
	}
	markDerived(first.items, other.items)
	known := []value.Value{r.values}
	for _, text := range first.lookedUp {
		known = append(known, value.String(text).Secret())
	}
	for _, d := range draws {
		if d.item.kind() == "Secret" {
			known = append(known, d.current())
		}
	}
	return first.items, draws, markRepeats(first.items, value.List(known...), r.request.Release, r.request.Namespace, r.chart.Name)
}
