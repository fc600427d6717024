// Package graphtest has the plans that the tests of pictures draw, with and without a browser.
package graphtest

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Secret is in the inputs of Shop, and must be in no picture.
const Secret = "canary-5c1e"

// Stack is a plan, and a state that has a record for each of its steps.
type Stack struct {
	Plan  *plan.Plan
	State *state.Snapshot
}

func newStack() Stack { return Stack{&plan.Plan{Mode: plan.Up}, state.NewSnapshot()} }

// add declares a resource, or a component if action is empty.
func (s Stack) add(action plan.Action, parent *plan.Step, token, name string, needs ...*plan.Step) *plan.Step {
	step := &plan.Step{Goal: goal.Goal{Kind: goal.Managed, Source: "main.go:12"}, Action: action, Key: state.Key(len(s.State.Records) + 1)}
	step.Object = provider.Object{
		ID: "projects/acme/" + name, Inputs: value.Object{"name": value.String(name), "password": value.String(Secret).Secret()},
	}
	if action == "" {
		step.Kind, step.Action, step.Object = goal.Component, plan.Same, provider.Object{}
	}
	r := &state.Record{Key: step.Key, Kind: step.Kind, Object: step.Object}
	if parent != nil {
		step.Parent, r.Parent = parent.URN, parent.Key
	}
	for _, need := range needs {
		step.Dependencies, r.Dependencies = append(step.Dependencies, need.URN), append(r.Dependencies, need.Key)
	}
	step.URN = urn.New("prod", "shop", step.Parent, token, name)
	r.URN, s.State.Records[r.Key] = step.URN, r
	if action == plan.Delete {
		step.Goal = goal.Goal{URN: step.URN, Kind: step.Kind}
		s.Plan.Deletes = append(s.Plan.Deletes, step)
	} else {
		s.Plan.Steps = append(s.Plan.Steps, step)
	}
	return step
}

func change(field string, before, after value.Value, replace bool) plan.Change {
	return plan.Change{
		Change: provider.Change{Change: value.Change{Path: value.Path{value.Key(field)}, Old: before, New: after}, Replace: replace},
	}
}

// Shop has every action, and components.
func Shop() Stack {
	s, text := newStack(), value.String
	network := s.add(plan.Same, nil, "google-native:compute/v1:Network", "main")
	subnet := s.add(plan.Same, nil, "google-native:compute/v1:Subnetwork", "apps", network)
	data := s.add("", nil, "acme:Database", "orders")
	server := s.add(plan.Replace, data, "google-native:sqladmin/v1:Instance", "orders-db", network)
	server.Changes = []plan.Change{change("region", text("us-east1"), text("us-central1"), true)}
	user := s.add(plan.Update, data, "google-native:sqladmin/v1:User", "orders-user", server)
	user.Changes = []plan.Change{change("password", text(Secret+"-old").Secret(), text(Secret).Secret(), false)}
	web := s.add("", nil, "acme:Service", "web")
	account := s.add(plan.Same, web, "google-native:iam/v1:ServiceAccount", "web-account")
	account.MovedFrom = urn.New("prod", "shop", "", account.URN.Type(), "runner")
	service := s.add(plan.Create, web, "google-native:run/v2:Service", "storefront", account, user, subnet)
	s.add(plan.Delete, web, "google-native:storage/v1:Bucket", "uploads", account)
	s.add(plan.Update, nil, "google-native:dns/v1:ResourceRecordSet", "www", service).Skipped = true
	s.add(plan.Same, nil, "google-native:storage/v1:Bucket", "logs").Import = true
	cluster := s.add(plan.Same, nil, goal.ProviderType+"kubernetes", "cluster")
	cluster.Kind, s.State.Records[cluster.Key].Kind = goal.Provider, goal.Provider
	cluster.Object.Inputs["kubeconfig"] = text(Secret) // a credential need not be marked
	settings := s.add(plan.Create, nil, "kubernetes:core/v1:ConfigMap", "settings")
	settings.Provider, s.State.Records[settings.Key].Provider = cluster.URN, cluster.Key
	return s
}

// HostileNames would each be markup in one of the formats.
func HostileNames() []string {
	return []string{
		`<script>alert(1)</script>`, `"><img src=x onerror=alert(1)>`, `</pre></svg></title><!--`, `]]>&amp;&#60;`, `' onload='alert(1)`,
		`a" -> "b"]; \N \`, "`md` **b** $$x$$ fa:fa-car", `%%{init:{}}%% #35; end`, `direction TB`, `- 日本語の名前 %s`,
	}
}

// Hostile has each of those as a component, a type, a name, a value and a warning.
func Hostile() Stack {
	s := newStack()
	for _, name := range HostileNames() {
		step := s.add(plan.Update, s.add("", nil, "acme:Group", name), "acme:"+name, name)
		step.Changes, step.Warnings = []plan.Change{change(name, value.String(name), value.String(name+"\n"+name), false)}, []string{name}
		s.Plan.Warnings = append(s.Plan.Warnings, name)
	}
	s.add(plan.Create, nil, "acme:Thing", "a\x00\x1b[2J\n\u202e\uffff\xff")
	return s
}

// Large has 500 resources: unconnected ones, a hub, deep layers and components.
func Large() Stack {
	s := newStack()
	add := func(parent *plan.Step, token, name string, i int, needs ...*plan.Step) *plan.Step {
		action := plan.Same
		if n := len(s.State.Records); n%17 == 0 {
			action = []plan.Action{plan.Create, plan.Update, plan.Replace}[n/17%3]
		}
		return s.add(action, parent, "google-native:"+token, fmt.Sprintf("%s-%03d", name, i), needs...)
	}
	network := add(nil, "compute/v1:Network", "main", 0)
	for i := range 200 {
		add(nil, "compute/v1:Firewall", "rule", i, network)
	}
	for i := range 119 {
		add(nil, "storage/v1:Bucket", "bucket", i)
	}
	var layer []*plan.Step
	for i := range 50 {
		layer = []*plan.Step{add(nil, "pubsub/v1:Topic", "stage", i, layer...), add(nil, "run/v2:Job", "job", i, layer[:min(i, 1)]...)}
	}
	for i := range 20 {
		tenant := s.add("", nil, "acme:Tenant", fmt.Sprint("tenant-", i))
		account, subnet := add(tenant, "iam/v1:ServiceAccount", "account", i), add(tenant, "compute/v1:Subnetwork", "subnet", i, network)
		add(tenant, "dns/v1:ManagedZone", "zone", i, add(tenant, "run/v2:Service", "service", i, account, subnet))
	}
	return s
}
