package kubernetes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/order"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// rendered is a chart as the provider has expanded it.
type rendered struct {
	urn      urn.URN // of the goal.ChartRelease
	contents value.Object
}

func (r *rendered) namespace() string { return r.contents["namespace"].Text() }

func (r *rendered) objects(withCRDs, withHooks bool) (objects []value.Object) {
	for _, item := range r.contents["objects"].Items() {
		if role := item.Get("role").Text(); role == "" || role == order.CRD && withCRDs || role == order.Hook && withHooks {
			objects = append(objects, item.Get("object").Fields())
		}
	}
	return objects
}

// render declares the resource that renders a chart, from Pulumi's arguments and its own.
// The result is nil if that fails, or is left for a further round.
func render(site dialect.Site, name string, args, own value.Object) (_ *rendered, err error) {
	inputs := own.Clone()
	inputs["dir"], inputs["namespace"], inputs["version"] = value.String(site.Dir), args["namespace"], args["version"]
	inputs["chart"], inputs["repo"] = locate(site.Dir, args["chart"], args.Get("repositoryOpts", "repo"))
	if login := args["repositoryOpts"]; !login.Get("username").IsZero() || !login.Get("password").IsZero() {
		inputs["username"], inputs["password"] = login.Get("username"), login.Get("password").Secret()
	}
	inputs["postRenderer"] = postRendererOf(args)
	if args["devel"].Bool() {
		inputs["version"] = firstSet(args["version"], value.String(">0.0.0-0"))
	}
	if args.Value().HasUnknown() {
		inputs["values"] = value.Unknown()
	} else if inputs["values"], err = mergeValues(args["valueYamlFiles"], args["values"]); err != nil {
		return nil, err
	}
	u, result := site.Declare(dialect.Part{Token: goal.ChartRelease, Name: name, Inputs: inputs})
	if result.Failed {
		return nil, nil
	}
	contents, err := site.Expansion(u)
	if len(contents) == 0 {
		return nil, err
	}
	return &rendered{u, contents}, err
}

// locate takes REPO/NAME, as Helm does, for a chart of an added repository unless there is such a path.
func locate(dir string, chart, repo value.Value) (_, _ value.Value) {
	first, rest, cut := strings.Cut(chart.Text(), "/")
	if !repo.IsZero() || chart.IsSecret() || !cut || strings.Contains(rest, "/") || strings.Trim(first, ".") == "" {
		return chart, repo
	}
	if _, err := os.Stat(filepath.Join(dir, first, rest)); err == nil {
		return chart, repo
	}
	return value.String(rest), value.String(first)
}

// mergeValues puts values over the files, which are in base64.
func mergeValues(files, values value.Value) (value.Value, error) {
	if len(files.Items()) == 0 {
		return values, nil
	}
	merged, layers := map[string]any{}, []value.Value{values}
	for i, file := range files.Items() {
		name := fmt.Sprintf("valueYamlFiles[%d]", i)
		text, err := value.DecodeBytes(file.Text())
		if err != nil {
			return values, &diag.Error{Field: name, Cause: errors.New("it is not an asset"), Next: "use a FileAsset or a StringAsset"}
		}
		layer, err := helm.MergeFile(map[string]any{}, name, text)
		if err != nil {
			return values, err
		}
		tree, err := value.FromAny(layer)
		if err != nil {
			return values, err
		}
		merged, layers = helm.Merge(merged, layer), append(layers, tree.SecretIf(files.IsSecret() || file.IsSecret()))
	}
	var top map[string]any
	if err := sdk.Decode(values, &top); err != nil {
		return values, err
	}
	all, err := value.FromAny(helm.Merge(merged, top))
	for _, layer := range layers {
		all = all.SecretLike(layer)
	}
	return all, err
}

// withAssetTexts returns the values with the text of each asset in its place, as `helm --set-file` has it.
func withAssetTexts(c dialect.Composition) value.Value {
	return c.Inputs["values"].Transform(func(at value.Path, v value.Value) (value.Value, bool) {
		if v.IsUnknown() || !property.IsContent(c.Raw["values"].At(at)) {
			return v, false
		}
		text, _ := value.DecodeBytes(v.Text()) // package asset has encoded it
		return value.String(string(text)).SecretIf(v.IsSecret()), true
	})
}

// template answers the call of the v3 Chart, which declares the objects itself, hooks among them.
func template(call dialect.Invocation) (value.Object, error) {
	parsed, err := value.ParseJSON([]byte(call.Args["jsonOpts"].Text()))
	if err != nil {
		return nil, errors.New("its jsonOpts are not JSON")
	}
	opts, fetch := parsed.Fields(), parsed.Get("fetch_opts").Fields()
	if err := errors.Join(argumentsOf("template").check("", opts), argumentsOf("fetch_opts").check("fetchOpts.", fetch)); err != nil {
		return nil, err
	}
	args := value.Object{
		"chart": opts["chart"], "namespace": opts["namespace"], "version": firstSet(opts["version"], fetch["version"]), "devel": fetch["devel"],
		"repositoryOpts": value.Object{
			"repo": firstSet(fetch["repo"], opts["repo"]), "username": fetch["username"], "password": fetch["password"],
		}.Value(),
		"values": call.Site.Remark(value.Object{"values": opts["values"]})["values"], // the SDK sends them as plain JSON
	}
	if path := opts["path"].Text(); path != "" {
		args["repositoryOpts"], args["version"], args["chart"] = value.Value{}, value.Value{}, opts["path"]
	}
	name := strings.TrimLeft(call.Site.Provider+"/"+opts["namespace"].Text(), "/") + "/" + opts["release_name"].Text()
	own := value.Object{"template": value.Bool(true), "release": opts["release_name"], "apiVersions": opts["api_versions"]}
	if own["kubeVersion"], err = kubeVersionOf(opts["kube_version"]); err != nil {
		return nil, err
	}
	chart, err := render(call.Site, strings.TrimLeft(strings.ReplaceAll(name, "//", "/"), "/"), args, own)
	if chart == nil {
		return reply(nil, call.Site), err
	}
	objects := chart.objects(!opts["skip_crd_rendering"].Bool(), true)
	all := make([]manifest.Object, len(objects))
	for i, object := range objects {
		all[i].Fields = object
	}
	for i, object := range objects {
		if namespace := opts["namespace"].Text(); namespace != "" && namespaced(object, all) {
			home := cmp.Or(object.Get("metadata", "namespace").Text(), namespace)
			objects[i] = object.With(value.Keys("metadata", "namespace"), value.String(home))
		}
	}
	return reply(objects, call.Site), nil
}

// kubeVersionOf returns a version in the form that a cluster gives it, or nothing for none.
func kubeVersionOf(given value.Value) (value.Value, error) {
	if given.IsZero() {
		return value.Value{}, nil
	}
	version := semver.Canonical("v" + strings.TrimPrefix(given.Text(), "v"))
	if version == "" {
		return given, &diag.Error{Field: "kubeVersion", Cause: fmt.Errorf("%s is not a version", given), Next: "write it as 1.30.0"}
	}
	return value.String(version), nil
}

// postRendererOf returns the command line of a Release's or a Chart's post-renderer, or nothing.
func postRendererOf(args value.Object) value.Value {
	command := firstSet(args["postrender"], args.Get("postRenderer", "command"))
	if command.IsZero() {
		return value.Value{}
	}
	return value.List(append([]value.Value{command}, args.Get("postRenderer", "args").Items()...)...)
}
