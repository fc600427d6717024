package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	native "github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/kubernetes/kustomize"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest/files"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/sdk/order"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// The types that stand for several objects.
const (
	releaseType     = "kubernetes:helm.sh/v3:Release"
	chartType       = "kubernetes:helm.sh/v4:Chart"
	configFileType  = "kubernetes:yaml/v2:ConfigFile"
	configGroupType = "kubernetes:yaml/v2:ConfigGroup"
	directoryType   = "kubernetes:kustomize/v2:Directory"
)

// Composes implements dialect.Composer.
func (translator) Composes(token string) bool {
	return slices.Contains([]string{releaseType, chartType, configFileType, configGroupType, directoryType}, token)
}

// Compose implements dialect.Composer.
func (t translator) Compose(ctx context.Context, c dialect.Composition) (goal.Result, error) {
	unknown := goal.Result{Partial: true, Outputs: value.Object{"resources": value.Unknown()}}
	err := errors.Join(
		argumentsOf(c.URN.Type()).check("", c.Inputs),
		argumentsOf("repositoryOpts").check("repositoryOpts.", c.Inputs["repositoryOpts"].Fields()))
	switch {
	case err != nil:
		return unknown, err
	case c.URN.Type() == releaseType:
		return install(c)
	case c.URN.Type() == chartType:
		rendered, err := render(c.Site, c.URN.Name(), c.Inputs.With(value.Keys("values"), withAssetTexts(c)), value.Object{
			"template": value.Bool(true), "release": firstSet(c.Inputs["name"], value.String(c.URN.Name())),
		})
		if rendered == nil {
			return unknown, err
		}
		return declareGroup(c, rendered.objects(!c.Inputs["skipCrds"].Bool(), false), rendered.namespace(), rendered.urn)
	}
	namespace := t.defaultNamespace(c)
	if namespace == "" || c.Inputs.With(value.Keys("objs"), value.Value{}).Value().HasUnknown() || hasUnknownName(c.Inputs["objs"]) {
		return unknown, nil
	}
	objects, err := read(ctx, c)
	if err != nil {
		return unknown, err
	}
	return declareGroup(c, objects, namespace)
}

func firstSet(a, b value.Value) value.Value {
	if a.IsUnknown() || !a.IsZero() {
		return a
	}
	return b
}

// defaultNamespace is empty while it is unknown.
func (t translator) defaultNamespace(c dialect.Composition) string {
	if given := firstSet(c.Inputs["namespace"], c.Settings["namespace"]); given.IsUnknown() || !given.IsZero() {
		return given.Text()
	}
	settings, _ := t.Settings(c.Settings) // the provider reports a bad one
	if settings.Value().HasUnknown() {
		return ""
	}
	return cmp.Or(native.Ambient(t.getenv, settings)["namespace"], "default")
}

func hasUnknownName(objects value.Value) bool {
	return objects.IsUnknown() || slices.ContainsFunc(objects.Items(), func(o value.Value) bool {
		names := value.List(o.Get("apiVersion"), o.Get("kind"), o.Get("metadata", "name"), o.Get("metadata", "namespace"))
		return o.IsUnknown() || o.Get("metadata").IsUnknown() || names.HasUnknown()
	})
}

func read(ctx context.Context, c dialect.Composition) ([]value.Object, error) {
	if c.URN.Type() == directoryType {
		return build(ctx, c.Site.Dir, c.Inputs["directory"].Text())
	}
	text := c.Inputs["yaml"]
	request := files.Request{Dir: c.Site.Dir, TextName: "yaml", Text: []byte(text.Text())}
	parsed, problems := readFiles(ctx, request, slices.Concat(c.Inputs["files"].Items(), []value.Value{c.Inputs["file"]}))
	var objects []value.Object
	for _, object := range parsed {
		objects = append(objects, secretIf(object.Fields, text.IsSecret() && strings.HasPrefix(object.Source, "yaml:")))
	}
	for _, given := range c.Inputs["objs"].Items() {
		items := []value.Value{given}
		if strings.HasSuffix(given.Get("kind").Text(), "List") && given.Get("metadata", "name").IsNull() {
			items = given.Get("items").Items()
		}
		for _, item := range items {
			objects = append(objects, secretIf(item.Fields(), c.Inputs["objs"].IsSecret() || item.IsSecret()))
		}
	}
	return objects, errors.Join(problems...)
}

// readFiles adds to a request the names of files, of which some may be URLs.
func readFiles(ctx context.Context, request files.Request, names []value.Value) (objects []manifest.Object, problems []error) {
	for _, name := range names {
		switch {
		case name.IsNull():
		case !isURL(name.Text()):
			request.Files = append(request.Files, name.Text())
		case name.IsSecret():
			cause := errors.New("a secret URL cannot be pinned")
			problems = append(problems, &diag.Error{Field: "file", Cause: cause, Next: "download the file into the project"})
		default:
			remote, err := helm.RemoteManifest(ctx, request.Dir, name.Text())
			objects, problems = append(objects, remote...), append(problems, err)
		}
	}
	local, others := files.Read(ctx, request)
	return manifest.WithoutRepeats(append(objects, local...)), append(problems, others...)
}

func isURL(name string) bool { return strings.Contains(name, "://") }

// secretIf marks all of an object but what names it.
func secretIf(object value.Object, secret bool) value.Object {
	if !secret {
		return object
	}
	marked := value.Object{}
	for key, field := range object {
		marked[key] = field.Secret()
	}
	metadata := value.Object{}
	for key, field := range object["metadata"].Fields() {
		metadata[key] = field.Reveal().SecretIf(key != "name" && key != "namespace")
	}
	marked["apiVersion"], marked["kind"], marked["metadata"] = object["apiVersion"].Reveal(), object["kind"].Reveal(), metadata.Value()
	return marked
}

func build(ctx context.Context, dir, folder string) (objects []value.Object, err error) {
	var built []manifest.Object
	switch {
	case folder == "":
		err = &diag.Error{Field: "directory", Cause: errors.New("it is empty"), Next: "name a folder with a kustomization.yaml"}
	case isURL(folder):
		built, err = kustomize.BuildRemote(ctx, folder)
	default:
		built, err = kustomize.Build(ctx, dir, folder)
	}
	for _, object := range manifest.WithoutRepeats(built) {
		objects = append(objects, object.Fields)
	}
	return objects, err
}

// partsOf names objects as Pulumi does: PREFIX:NAMESPACE/NAME. One that names no namespace gets the given one.
func partsOf(objects []value.Object, prefix, namespace string) []dialect.Part {
	var definitions []manifest.Object
	for _, object := range objects {
		if object["kind"].Text() == definitionKind {
			definitions = append(definitions, manifest.Object{Fields: object})
		}
	}
	if prefix != "" {
		prefix += ":"
	}
	parts := make([]dialect.Part, len(objects))
	for i, object := range objects {
		name := object.Get("metadata", "name").Text()
		part := dialect.Part{Token: tokenOf(object), Name: prefix + name, Inputs: object}
		if namespaced(object, definitions) {
			home := cmp.Or(object.Get("metadata", "namespace").Text(), namespace)
			part.Name, part.Inputs = prefix+home+"/"+name, object.With(meta.Path("namespace"), value.String(home))
			if !isBuiltIn(part.Token) && object.Get("metadata", "namespace").IsZero() {
				part.Alias = prefix + name // Pulumi asks the cluster, where the kind may have no namespaces
			}
		} else if stated := object.Get("metadata", "namespace").Text(); stated != "" { // charts often give one to a ClusterRole
			part.Name, part.Alias = prefix+stated+"/"+name, prefix+name
		}
		parts[i] = part
	}
	return parts
}

func stays(role string, object value.Object) bool {
	return order.Stays(role, meta.Annotation(object, order.PolicyAnnotation).Text())
}

func skippingAwait(object value.Object) value.Object {
	return object.With(meta.AnnotationPath(meta.SkipAwaitDirective), value.String("true"))
}

// declareGroup declares a component's objects, and returns its outputs.
func declareGroup(c dialect.Composition, objects []value.Object, namespace string, after ...urn.URN) (goal.Result, error) {
	prefix := c.URN.Name()
	if given := c.Inputs["resourcePrefix"]; !given.IsNull() {
		prefix = given.Text()
	}
	parts := partsOf(objects, prefix, namespace)
	for i := range parts {
		parts[i].Retain = c.URN.Type() == chartType && stays("", parts[i].Inputs)
		if c.Inputs["skipAwait"].Bool() {
			parts[i].Inputs = skippingAwait(parts[i].Inputs)
		}
	}
	outcomes, err := declareAll(c.Site, parts, after)
	references := make([]value.Value, len(outcomes))
	for i, done := range outcomes {
		references[i] = property.Tagged(property.Reference, value.Object{"urn": value.String(string(done.urn)), "id": value.String(done.id)})
	}
	return goal.Result{Outputs: value.Object{"resources": value.List(references...)}}, err
}
