package estate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const chartToken = "purlin:kube:Chart"

// member is a found object on its way into the stack.
type member struct {
	adopt.Found
	through *explicitProvider // nil for the stack's default provider

	// object is as it was read. Lean are its inputs without the server's defaults, and placed
	// names those of them that the provider's settings would give.
	object provider.Object
	lean   value.Object
	placed []string

	urn urn.URN
	// unlinked lists the inputs in which a trial has found a difference. They get no links.
	unlinked []value.Path
	// literal is set once that has not helped: the code then has every input, and no link.
	literal bool

	// managed is set if the stack has the object already, and sameAs if an earlier member does.
	managed bool
	sameAs  *member
	// obstacle says why it is left out.
	obstacle string
}

// explicitProvider is one of the estate's, with what state keeps of it.
type explicitProvider struct {
	adopt.Provider
	record state.Record
}

func (m *member) isWanted() bool { return m.obstacle == "" && !m.managed && m.sameAs == nil }

func (m *member) pkg() string {
	if m.Chart != nil {
		return schema.Kubernetes
	}
	return goal.PackageOf(m.Token)
}

// leaveOut notes why, on one line.
func (m *member) leaveOut(err error) {
	var reasons []string
	for _, problem := range diag.Split(err) {
		parts := diag.Parts(problem)
		reasons = append(reasons, (&diag.Error{Field: parts.Field, Cause: parts.Cause}).Error())
	}
	m.obstacle = strings.Join(strings.Fields(strings.Join(reasons, "; ")), " ")
}

func newMembers(found adopt.Estate) []*member {
	providers := map[string]*explicitProvider{}
	for _, p := range found.Providers {
		p.Settings = p.Settings.Clone()
		providers[p.Name] = &explicitProvider{Provider: p}
	}
	members := make([]*member, len(found.Objects))
	for i, object := range found.Objects {
		m := &member{Found: object, through: providers[object.Provider]}
		if m.Chart != nil {
			m.Token = chartToken
		}
		if m.Provider != "" && m.through == nil {
			m.leaveOut(fmt.Errorf("its provider %q is not known", m.Provider))
		}
		members[i] = m
	}
	return members
}

// sighting is what makes two objects the same.
type sighting struct{ identity, token, id, name string }

// findManaged notes which members the stack has, and which repeat another.
func findManaged(members []*member, stored *state.Snapshot, twins map[urn.URN]bool) {
	owners := map[sighting]urn.URN{}
	for _, r := range stored.Current() {
		if !r.Exists() || twins[r.URN] {
			continue
		}
		if r.URN.Type() == goal.ChartRelease {
			id := r.Object.Inputs["namespace"].Text() + "/" + r.Object.Inputs["release"].Text()
			owners[sighting{token: chartToken, id: id}] = r.URN
		}
		owners[sighting{identity: r.Object.Identity}] = r.URN
		owners[sighting{token: r.URN.Type(), id: r.Object.ID}] = r.URN
		owners[sighting{token: r.URN.Type(), id: r.Object.ID, name: r.URN.Name()}] = r.URN
	}
	alike := map[sighting]int{}
	for _, m := range members {
		alike[sighting{token: m.Token, id: m.object.ID}]++
	}
	first := map[string]*member{}
	for _, m := range members {
		if m.obstacle != "" || m.managed || m.object.Identity == "" && !m.hasTellingID() {
			continue
		}
		seen := sighting{identity: m.object.Identity}
		if seen.identity == "" {
			// A hosted provider gives no identity, and its id may be that of many objects.
			seen = sighting{token: m.Token, id: m.object.ID}
			if alike[seen] > 1 {
				seen.name = m.suggestedName()
			}
		} else if m.sameAs = first[seen.identity]; m.sameAs == nil {
			first[seen.identity] = m
		}
		m.urn, m.managed = owners[seen]
	}
}

// traceSecrets marks whatever repeats a secret of the estate, and returns the outputs likewise marked.
func traceSecrets(members []*member, found adopt.Estate, stored *state.Snapshot) []adopt.Output {
	var ids []string
	for _, r := range stored.Records {
		ids = append(ids, r.Object.ID)
	}
	trees := []value.Value{found.Settings.Value(), value.List(found.Secrets...)}
	for _, m := range members {
		ids, trees = append(ids, m.object.ID), append(trees, m.object.Inputs.Value(), m.object.Outputs.Value())
	}
	for _, p := range found.Providers {
		trees = append(trees, p.Settings.Value())
	}
	tracer := compose.NewTracer(ids, trees...)
	for _, m := range members {
		m.object.Inputs, m.lean = tracer.Mark(m.object.Inputs.Value()).Fields(), tracer.Mark(m.lean.Value()).Fields()
		m.object.Inputs, m.lean = m.markOwn(m.object.Inputs), m.markOwn(m.lean)
	}
	outputs := slices.Clone(found.Outputs)
	for i, output := range outputs {
		outputs[i].Value = tracer.Mark(output.Value)
	}
	return outputs
}
