package estate

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/adopt/wiring"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// earlier holds the resources that earlier adoptions declare, to which new code can refer. Its zero value has none.
type earlier struct {
	nodes   []*compose.Node
	byURN   map[urn.URN]*compose.Node
	records map[*compose.Node]*state.Record
	// byAddress holds those that the estate has found again.
	byAddress map[string]*compose.Node
}

func findEarlier(stored *state.Snapshot, declared wiring.Declarations, members []*member) earlier {
	e := earlier{byURN: map[urn.URN]*compose.Node{}, records: map[*compose.Node]*state.Record{}, byAddress: map[string]*compose.Node{}}
	records := slices.DeleteFunc(stored.Sorted(), func(r *state.Record) bool { return r.Doomed || r.Gone })
	alike := map[[2]string]int{}
	for _, r := range records {
		alike[lookupKey(r)]++
	}
	byKey := map[state.Key]*compose.Node{}
	for _, r := range records {
		if n := earlierNode(r, declared); n != nil && alike[lookupKey(r)] == 1 {
			e.nodes, e.byURN[r.URN], e.records[n], byKey[r.Key] = append(e.nodes, n), n, r, n
		}
	}
	for n, r := range e.records {
		n.Provider = byKey[r.Provider]
	}
	for _, m := range members {
		if n := e.byURN[m.urn]; n != nil && m.managed {
			e.byAddress[m.Address] = n
			n.Object.Outputs = m.object.Outputs // the record's secrets are sealed
		}
	}
	return e
}

// lookupKey is what purlin.Declared tells a resource by. All components have one Go type, and so do providers.
func lookupKey(r *state.Record) [2]string {
	if r.Kind == goal.Component || r.Kind == goal.Provider {
		return [2]string{string(r.Kind), r.URN.Name()}
	}
	return [2]string{r.URN.Type(), r.URN.Name()}
}

// earlierNode returns nil for a resource that no adoption declares.
func earlierNode(r *state.Record, declared wiring.Declarations) *compose.Node {
	n := &compose.Node{Earlier: true, Token: r.URN.Type(), Name: r.URN.Name(), Object: r.Object, Inputs: r.Object.Inputs}
	token, _ := schema.ParseToken(n.Token)
	constructors := []string{token.Name}
	switch {
	case r.Kind == goal.Component:
		n.Form, constructors = codegen.Module, []string{"Component"}
	case r.Kind == goal.Provider:
		n.Form, constructors = codegen.Provider, []string{"GoogleProvider", "KubernetesProvider", schema.ProviderName}
		n.Token = strings.TrimPrefix(n.Token, goal.ProviderType)
	case r.Kind != goal.Managed || token.Package == "purlin": // those have no generated type
		return nil
	}
	if !slices.ContainsFunc(constructors, func(typeName string) bool { return declared.Has(typeName, n.Name) }) {
		return nil
	}
	return n
}

// provider returns the one at a URN, if it has the same settings.
func (e earlier) provider(u urn.URN, wanted state.Record) *compose.Node {
	n := e.byURN[u]
	if n == nil || !value.Equal(n.Inputs.Value(), wanted.Object.Inputs.Value()) {
		return nil
	}
	return n
}

// usedBy returns the earlier nodes that some nodes or exports use. Each goes in the file of its first user.
func usedBy(nodes []*compose.Node, exports []compose.Export) (used []*compose.Node) {
	use := func(file string, others []*compose.Node) {
		others = slices.DeleteFunc(others, func(n *compose.Node) bool { return n == nil || !n.Earlier || n.File != "" })
		slices.SortFunc(others, func(a, b *compose.Node) int { return strings.Compare(a.Name+a.Token, b.Name+b.Token) })
		for _, n := range slices.Compact(others) {
			n.File, used = file, append(used, n)
		}
	}
	for _, n := range nodes {
		use(n.File, slices.Concat([]*compose.Node{n.Parent, n.Provider}, n.After, n.Referred()))
	}
	for _, export := range exports {
		use(nodes[0].File, (&compose.Node{Links: export.Links}).Referred())
	}
	return used
}
