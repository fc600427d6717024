package sdk

import (
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// expansionType is the type of the lookup that asks for a rendered chart.
const expansionType = "pulumi:purlin:Expansion"

// Rendered is a chart as the engine has rendered it.
type Rendered struct {
	Objects   []ChartObject
	Namespace string
	// Hooks is what the resources that run the chart's hooks are told of the release. It is nil if it needs none.
	Hooks map[string]any
}

// ChartObject is an object of a chart. The secrets in its content are Outputs, but for a Secret's data.
type ChartObject struct {
	Document
	// Role is "crd" for an object in crds/, "hook", or empty.
	Role string
	// Import is its id, if it exists already and belongs to the release.
	Import string
}

// Dir returns the folder that the program's relative paths start from.
func (c *Context) Dir() string { return c.dir }

// Rendered asks for the chart whose release r is. It returns nil if the engine has yet to render it.
func (r *Resource) Rendered() (*Rendered, error) {
	request := &wire.Lookup{Token: expansionType, ID: string(r.urn)}
	found, err := r.node.owner.ask(&request.Call, wire.FromProgram{Lookup: request})
	switch {
	case err != nil:
		return nil, r.Fail("", err.Error(), "")
	case found.Error != "":
		return nil, r.Fail("", "this purlin cannot render charts: "+found.Error, "upgrade purlin")
	case len(found.Outputs) == 0:
		return nil, nil
	}
	rendered := &Rendered{Namespace: found.Outputs["namespace"].Text()}
	rendered.Hooks, _ = withSecrets(found.Outputs["hooks"]).(map[string]any)
	for _, item := range found.Outputs["objects"].Items() {
		object := item.Get("object")
		if object.Get("kind").Text() == "Secret" && object.Get("apiVersion").Text() == "v1" {
			for _, key := range []string{"data", "stringData"} { // a Transform may read these, and they are marked again after it
				object = object.With(value.Keys(key), object.Get(key).Reveal())
			}
		}
		content, _ := withSecrets(object).(map[string]any)
		document := Document{Source: item.Get("source").Text(), Content: content}
		rendered.Objects = append(rendered.Objects, ChartObject{document, item.Get("role").Text(), item.Get("import").Text()})
	}
	return rendered, nil
}

// withSecrets is untyped, but makes an Output of each secret, which keeps its mark wherever it is moved.
func withSecrets(v value.Value) any {
	switch {
	case !v.HasSecret():
		return untyped(v)
	case v.IsSecret():
		return Secret(untyped(v))
	case v.Kind() == value.KindList:
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = withSecrets(item)
		}
		return items
	}
	object := make(map[string]any, len(v.Fields()))
	for key, item := range v.Fields() {
		object[key] = withSecrets(item)
	}
	return object
}
