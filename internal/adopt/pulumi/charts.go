package pulumi

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// withCharts turns each Helm Release into what Purlin keeps of one: a component, and in it the
// release's name. The export does not list its objects, which the program then finds by Helm's record.
func withCharts(resources []checkpoint.Resource) (all []checkpoint.Resource) {
	for _, r := range resources {
		namespace, name, named := strings.Cut(r.ID, "/")
		if r.URN.Type() != "kubernetes:helm.sh/v3:Release" || !named || r.External || r.Delete {
			all = append(all, r)
			continue
		}
		release := r
		release.URN, release.Parent = urn.New(r.URN.Stack(), r.URN.Project(), r.URN, goal.ChartRelease, r.URN.Name()), r.URN
		release.Inputs, release.Outputs = value.Object{"release": value.String(name), "namespace": value.String(namespace)}, nil
		r.Custom = false
		all = append(all, r, release)
		if r.Inputs["createNamespace"].Bool() {
			all = append(all, namespaceOf(release, namespace))
		}
	}
	return all
}

// namespaceOf returns the patch by which a release makes sure of its namespace.
func namespaceOf(release checkpoint.Resource, name string) checkpoint.Resource {
	patch, u := release, release.URN
	patch.URN = urn.New(u.Stack(), u.Project(), release.Parent, "kubernetes:core/v1:NamespacePatch", u.Name()+":"+name)
	patch.ID, patch.RetainOnDelete = name, true
	patch.Inputs = value.Object{
		"apiVersion": value.String("v1"), "kind": value.String("Namespace"), "metadata": value.Object{"name": value.String(name)}.Value(),
	}
	return patch
}
