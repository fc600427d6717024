package model

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// target returns the inputs of a deployment with the given resources and, if not empty, the template t.jinja.
func target(template string, resources ...string) value.Object {
	content := value.String("resources: [" + strings.Join(resources, ", ") + "]")
	inputs := value.Object{}.With(value.Keys("target", "config", "content"), content)
	if template == "" {
		return inputs
	}
	file := value.Object{"name": value.String("t.jinja"), "content": value.String(template)}
	return inputs.With(value.Keys("target", "imports"), value.List(file.Value()))
}

func TestDroppingFromADeploymentDestroysData(t *testing.T) {
	const (
		logs     = "{name: logs, type: storage.v1.bucket}"
		network  = "{name: net, type: compute.v1.network}"
		template = "resources:\n- name: {{ properties.id }}\n  type: storage.v1.bucket\n  properties:\n    storageClass: {{ properties.class }}\n"
		user     = "{name: app, type: t.jinja, properties: {id: a, class: STANDARD}}"
	)
	both, content := target("", logs, network), value.Keys("target", "config", "content")
	policy := func(inputs value.Object, name string) value.Object {
		return inputs.With(value.Keys("deletePolicy"), value.String(name))
	}
	for name, tc := range map[string]struct {
		old, new value.Object
		want     string // a part of Destroys, or "" if it must be empty
	}{
		"a bucket":               {both, target("", network), "drops: logs"},
		"a network":              {both, target("", logs), ""},
		"an addition":            {target("", logs), both, ""},
		"a property":             {target("", logs), target("", "{name: logs, type: storage.v1.bucket, properties: {location: EU}}"), ""},
		"another object's name":  {target("", logs), target("", "{name: logs, type: storage.v1.bucket, properties: {name: b}}"), "logs"},
		"another type":           {target("", logs), target("", "{name: logs, type: compute.v1.network}"), "logs"},
		"abandoned":              {both, policy(target("", network), "ABANDON"), ""},
		"no longer abandoned":    {policy(both, "ABANDON"), policy(target("", network), "DELETE"), "logs"},
		"a previewed drop":       {policy(both, "ABANDON").With(value.Keys("preview"), value.Bool(true)), both, "unfinished update"},
		"a provider's bucket":    {target("", "{name: b, type: 'gcp-types/storage-v1:buckets'}"), target("", network), "drops: b"},
		"a provider's address":   {target("", "{name: a, type: 'gcp-types/compute-v1:addresses'}"), target("", network), ""},
		"an unknown type":        {target("", "{name: c, type: 'p/composite:c'}"), target("", network), "drops: c"},
		"an unknown config":      {both, both.With(content, value.Unknown()), "logs"},
		"an unreadable config":   {both, both.With(content, value.String("resources: [")), "cannot be read"},
		"a secret config":        {both.With(content, both.At(content).Secret()), target("", network), "resources that its configuration may"},
		"a template's user":      {target(template, user), target(template, network), "app"},
		"a template's resource":  {target(template, user), target("resources: []", user), "app"},
		"a name in a template":   {target(template, user), target(template, strings.Replace(user, "id: a", "id: b", 1)), "app"},
		"a value in a template":  {target(template, user), target(template, strings.Replace(user, "STANDARD", "NEARLINE", 1)), ""},
		"a template of networks": {target("type: compute.v1.network", user), target("", network), ""},
	} {
		req := provider.PlanRequest{Old: &provider.Object{Inputs: tc.old}, New: &provider.Object{Inputs: tc.new}}
		plan, err := comparerOf(kindOf(t, "deploymentmanager/v2:Deployment")).Differ().Diff(req)
		if err != nil || !strings.Contains(plan.Destroys, tc.want) || tc.want == "" && plan.Destroys != "" {
			t.Errorf("%s: it destroys %q, want %q: %v", name, plan.Destroys, tc.want, err)
		}
	}
}
