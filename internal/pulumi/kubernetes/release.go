package kubernetes

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/sdk/order"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// inRelease reports whether Helm's rules hold for an object, by which a ConfigMap changes in place.
func inRelease(g goal.Goal) bool {
	return g.Parent != "" && g.Parent.Type() == releaseType && !meta.Annotation(g.Inputs, "meta.helm.sh/release-name").IsNull()
}

// install installs a chart as Helm does, with its hooks.
func install(c dialect.Composition) (goal.Result, error) {
	args, own := c.Inputs.Clone(), value.Object{"release": c.Inputs["name"]}
	if namespace, name, qualified := strings.Cut(c.ImportID, "/"); qualified {
		args["namespace"], own["release"] = firstSet(args["namespace"], value.String(namespace)), firstSet(args["name"], value.String(name))
	} else if c.ImportID != "" {
		own["release"] = firstSet(args["name"], value.String(c.ImportID))
	}
	if own["release"].IsZero() && !own["release"].IsUnknown() {
		if c.Naming.Disabled {
			return goal.Result{}, &diag.Error{Field: "name", Cause: errors.New(autoname.Forbidden), Next: "give it a name"}
		}
		rule := autoname.Rule{Pattern: cmp.Or(c.Naming.Pattern, "${name}-${hex(8)}")}
		// The URN seeds the name, since a saved plan must find the same one again.
		own["release"], own["autoNamed"] = value.String(rule.Name(c.URN.Name(), string(c.URN))), value.Bool(true)
	}
	if !args["allowNullValues"].Bool() {
		args["values"] = withoutNulls(args["values"])
	}
	chart, err := render(c.Site, c.URN.Name(), args, own)
	if chart == nil {
		return goal.Result{Partial: true, Outputs: value.Object{"status": value.Unknown(), "resourceNames": value.Unknown()}}, err
	}
	seconds, _ := args["timeout"].Int()
	in := &installation{Composition: c, chart: chart, timeout: time.Duration(seconds) * time.Second}
	gate := []urn.URN{chart.urn}
	if args["createNamespace"].Bool() {
		gate = append(gate, in.ensureNamespace())
	}
	var declared []dialect.Part
	for _, phase := range in.parts().Phases() {
		declared = append(declared, phase.Objects...)
		if gate, err = in.phase(phase.Name, phase.Objects, gate); err != nil {
			break
		}
	}
	return in.result(declared), err
}

func withoutNulls(v value.Value) value.Value {
	if v.Kind() != value.KindObject {
		return v
	}
	kept := value.Object{}
	for key, field := range v.Fields() {
		if !field.IsNull() {
			kept[key] = withoutNulls(field)
		}
	}
	return kept.Value().SecretIf(v.IsSecret())
}

// installation declares what one Release stands for.
type installation struct {
	dialect.Composition
	chart   *rendered
	timeout time.Duration
	// creates is set when a plan is to make one of the objects.
	creates bool
}

// parts returns the objects, with the options that make them behave as they do under Helm.
func (in *installation) parts() *order.Release[dialect.Part] {
	items := slices.DeleteFunc(slices.Clone(in.chart.contents["objects"].Items()), func(item value.Value) bool {
		return item.Get("role").Text() == order.Hook
	})
	release := new(order.Release[dialect.Part])
	for i, part := range partsOf(in.chart.objects(true, false), in.URN.Name(), in.chart.namespace()) {
		role, kind := items[i].Get("role").Text(), part.Inputs["kind"].Text()
		if role == order.CRD && in.Inputs["skipCrds"].Bool() {
			continue
		}
		part.ImportID, part.Timeout = items[i].Get("import").Text(), in.timeout
		part.Retain, part.IgnoreChanges = stays(role, part.Inputs), order.NeverUpdated(role)
		if in.Inputs["skipAwait"].Bool() || kind == "Job" && !in.Inputs["waitForJobs"].Bool() {
			part.Inputs = skippingAwait(part.Inputs)
		}
		release.Add(part, role, part.Inputs["apiVersion"].Text(), kind)
	}
	return release
}

// ensureNamespace declares a patch, which makes the namespace only if it is missing. As in Helm, it is never deleted.
func (in *installation) ensureNamespace() urn.URN {
	name := in.chart.namespace()
	u, _ := in.Site.Declare(dialect.Part{
		Token: "kubernetes:core/v1:NamespacePatch", Name: in.URN.Name() + ":" + name, Retain: true,
		Inputs: value.Object{"apiVersion": value.String("v1"), "kind": value.String("Namespace")}.With(meta.Path("name"), value.String(name)),
	})
	return u
}

// phase declares objects that wait for gate, and then the hooks that wait for them. It returns the next gate.
func (in *installation) phase(name string, parts []dialect.Part, gate []urn.URN) ([]urn.URN, error) {
	nodes, err := declareAll(in.Site, parts, gate)
	for _, n := range nodes {
		gate, in.creates = append(gate, n.urn), in.creates || n.id == ""
	}
	revision := in.chart.contents["hooks"]
	if err != nil || revision.IsNull() {
		return gate, err
	}
	var hooks []value.Value
	for _, item := range in.chart.contents["objects"].Items() {
		if item.Get("role").Text() == order.Hook && !in.Inputs["disableWebhooks"].Bool() {
			hook := item.Get("object")
			hooks = append(hooks, hook.With(meta.Path("namespace"), firstSet(hook.Get("metadata", "namespace"), revision.Get("namespace"))))
		}
	}
	inputs := revision.Fields().Clone()
	inputs["phase"], inputs["hooks"] = value.String(name), value.List(hooks...)
	u, _ := in.Site.Declare(dialect.Part{
		Token: order.HooksType, Name: in.URN.Name() + "/" + name, Inputs: inputs, After: gate, Timeout: in.timeout,
	})
	return []urn.URN{u}, nil
}

func (in *installation) result(parts []dialect.Part) goal.Result {
	about := in.chart.contents["release"].Fields()
	outputs := in.Raw.Clone()
	outputs["name"], outputs["namespace"], outputs["version"] = about["release"], about["namespace"], about["version"]
	outputs["status"] = value.Object{
		"name": about["release"], "namespace": about["namespace"], "revision": about["revision"], "chart": about["chart"],
		"version": about["version"], "appVersion": about["appVersion"], "status": value.String("deployed"),
	}.Value()
	// A program reads objects by the status, and an SDK does not say what such a read depends on.
	if in.Preview && (in.creates || in.chart.contents["changed"].Bool()) {
		outputs["status"] = value.Unknown()
	}
	names := map[string][]value.Value{}
	for _, part := range parts {
		separator := "/"
		if strings.Contains(part.Inputs["apiVersion"].Text(), "/") {
			separator = "."
		}
		key := part.Inputs["kind"].Text() + separator + part.Inputs["apiVersion"].Text()
		names[key] = append(names[key], value.String(strings.TrimPrefix(part.Name, in.URN.Name()+":")))
	}
	byKind := value.Object{}
	for key, list := range names {
		slices.SortFunc(list, func(a, b value.Value) int { return strings.Compare(a.Text(), b.Text()) })
		byKind[key] = value.List(list...)
	}
	outputs["resourceNames"] = byKind.Value()
	return goal.Result{ID: value.String(about["namespace"].Text() + "/" + about["release"].Text()), Outputs: outputs}
}
