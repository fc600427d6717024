package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/lazy"
)

// Request says how to render a chart.
type Request struct {
	Release, Namespace string
	Upgrade            bool
	Revision           int // 1 if zero
	// ValuesFiles are absolute paths. Each is merged over the one before, and Values over them all.
	ValuesFiles []string
	Values      map[string]any
	// Secrets are the texts that no error may quote.
	Secrets []string
	Cluster *kubeapi.Client
	// KubeVersion, such as v1.30.0, stands in for the cluster's.
	KubeVersion string
	// APIVersions, with Helm's built-in ones, stand in for the cluster's. The chart can then look nothing up.
	APIVersions  []string
	PostRenderer PostRenderer
	// OnRead, if set, is told of each path that the render asks the cluster for, even if it then fails.
	OnRead func(path string)
}

// Rendered holds a chart's objects, in the order of their files' names.
type Rendered struct {
	CRDs, Manifests, Hooks []manifest.Object
	// LookedUp is the decoded data of the Secrets that templates read from the cluster.
	LookedUp []string
}

// Render renders a chart as `helm install` or `helm upgrade` would on the cluster, and changes nothing there.
func (h *Helm) Render(ctx context.Context, chart *Chart, request Request) (*Rendered, error) {
	values, err := mergedValues(request.ValuesFiles, request.Values)
	if err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp("", "purlin-helm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	r := &rendering{helm: h, chart: chart, request: request, values: values, work: work}
	if err = r.readCRDs(ctx); err == nil {
		err = r.readTemplates(ctx)
	}
	if err == nil {
		return &r.result, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if worded, ok := errors.AsType[*diag.Error](err); ok { // the parser's, which quotes nothing
		return nil, &diag.Error{Source: worded.Source, Field: worded.Field, Cause: fmt.Errorf("as rendered: %w", worded.Cause),
			Next: "correct the values, or the template"}
	}
	message := scrub(err.Error(), slices.Concat(request.Secrets, r.result.LookedUp))
	return nil, &diag.Error{Cause: fmt.Errorf("helm cannot render %s %s: %s", chart.Name, chart.Version, message),
		Next: "correct the values, or the chart"}
}

type rendering struct {
	helm    *Helm
	chart   *Chart
	request Request
	values  []byte
	work    string // helm's home
	result  Rendered
}

// readCRDs renders the chart without its templates, since the values decide whose crds/ count among the dependencies.
func (r *rendering) readCRDs(ctx context.Context) error {
	content, hasCRDs := files{}, false
	for name, data := range r.chart.files {
		inner := withinOwnChart(name)
		hasCRDs = hasCRDs || strings.HasPrefix(inner, "crds/")
		if !strings.HasPrefix(inner, "templates/") {
			content[name] = data
		}
	}
	if !hasCRDs {
		return nil
	}
	flags, err := r.offlineFlags(ctx)
	if err != nil {
		return err
	}
	output, err := r.template(ctx, content, nil, append(flags, "--include-crds")...)
	if err != nil {
		return err
	}
	r.result.CRDs, err = parseOutput(output)
	return err
}

// offlineFlags are those with which helm does not ask the cluster.
func (r *rendering) offlineFlags(ctx context.Context) (flags []string, _ error) {
	for _, version := range r.request.APIVersions {
		flags = append(flags, "--api-versions="+version)
	}
	if r.request.KubeVersion != "" {
		return append(flags, "--kube-version="+r.request.KubeVersion), nil
	}
	version, err := r.request.Cluster.Get(ctx, "/version", nil)
	return append(flags, "--kube-version="+version.Get("gitVersion").Text()), err
}

// readTemplates renders on the cluster. There helm would go on to check the objects, and refuse those whose kind is
// not served yet or which it does not own. One more template, whose output is not YAML, stops it before that,
// and with --debug it then prints all that it has rendered.
func (r *rendering) readTemplates(ctx context.Context) error {
	flags, err := r.helm.serverFlags(ctx, r.work)
	if err == nil && len(r.request.APIVersions) > 0 {
		flags, err = r.offlineFlags(ctx)
	}
	if err != nil {
		return err
	}
	content := maps.Clone(r.chart.files)
	// Helm has no flag for the revision, but it renders the deepest template first, and all share .Release.
	content["templates/"+strings.Repeat("z/", 4*maxChartDepth)+stopTemplate] =
		[]byte(`{{ $_ := set .Release "Revision" ` + strconv.Itoa(max(r.request.Revision, 1)) + ` }}[`)
	cluster, err := startProxy(r.request, kindsDefinedBy(r.result.CRDs))
	if err != nil {
		return err
	}
	output, err := r.template(ctx, content, []string{"HELM_KUBEAPISERVER=" + cluster.address}, append(flags, "--debug", "--no-hooks")...)
	r.result.LookedUp = cluster.stop()
	if !bytes.Contains(output, []byte("/"+stopTemplate+"\n[")) {
		if err == nil {
			return errors.New("it did not print the templates")
		}
		return errors.New(strings.ReplaceAll(err.Error(), cluster.address, r.request.Cluster.Server))
	}
	objects, err := parseOutput(output)
	for _, object := range objects {
		if !isHook(object) {
			r.result.Manifests = append(r.result.Manifests, object)
		} else {
			r.result.Hooks = append(r.result.Hooks, object)
		}
	}
	if err == nil && len(r.request.PostRenderer.Command) > 0 {
		r.result.Manifests, err = r.helm.postRender(ctx, r.request.PostRenderer, output)
	}
	return err
}

func isHook(object manifest.Object) bool {
	return !object.Fields.Get("metadata", "annotations", "helm.sh/hook").IsNull()
}

const stopTemplate = "purlin-stop"

func (r *rendering) template(ctx context.Context, content files, env []string, flags ...string) ([]byte, error) {
	archive, err := content.pack()
	if err != nil {
		return nil, err
	}
	chart := filepath.Join(r.work, "chart.tgz")
	if err := os.WriteFile(chart, archive, 0o600); err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"template"}, flags, []string{
		"--values=-", "--namespace=" + r.request.Namespace, "--is-upgrade=" + strconv.FormatBool(r.request.Upgrade),
		"--burst-limit=1000", "--qps=1000", "--", r.request.Release, chart,
	})
	return r.helm.run(ctx, r.work, append(env, r.helm.isolatedEnv(r.work)...), r.values, args...)
}

var (
	fileHeader = lazy.Regexp(`(?m)^---\n# Source: (.*)\n`)
	// Helm needs no line break after the dashes, and templates that trim white space rely on that.
	documentSeparator = lazy.Regexp(`(?m)^---`)
)

// documentsIn returns what helm printed, by the name of its file.
func documentsIn(output []byte) map[string][]string {
	text := string(output)
	headers := fileHeader().FindAllStringSubmatchIndex(text, -1)
	documents := map[string][]string{}
	for i, header := range headers {
		name, end := text[header[2]:header[3]], len(text)
		if i+1 < len(headers) {
			end = headers[i+1][0]
		}
		if strings.HasSuffix(name, "/"+stopTemplate) {
			continue
		}
		for _, document := range documentSeparator().Split(text[header[1]:end], -1) {
			documents[name] = append(documents[name], strings.TrimSpace(document)+"\n")
		}
	}
	return documents
}

// parseOutput returns the objects in what helm printed.
func parseOutput(output []byte) ([]manifest.Object, error) {
	documents := documentsIn(output)
	var all []manifest.Object
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		objects, err := manifest.Parse(name, []byte(strings.Join(documents[name], "---\n")))
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}
