package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// link gives each found object the dependencies that the state records for its instances.
func (s *Survey) link() {
	graph := newGraph(s.state)
	needs := map[string][]string{}
	for _, instance := range s.state.Instances {
		_, isCovered := s.covered[instance]
		if len(s.objects[instance]) == 0 && !isCovered {
			continue
		}
		var addresses []string
		for _, needed := range graph.needs(instance) {
			addresses = append(addresses, s.objects[needed]...)
		}
		if isCovered {
			s.covered[instance] = addresses
		}
		for _, own := range s.objects[instance] {
			needs[own] = append(needs[own], addresses...)
		}
	}
	for i := range s.Estate.Objects {
		found := &s.Estate.Objects[i]
		others := slices.DeleteFunc(needs[found.Address], func(address string) bool { return address == found.Address })
		slices.Sort(others)
		found.DependsOn = slices.Compact(others)
	}
}

// graph finds which instances an instance needs. A state only says which resource blocks.
type graph struct {
	// groups holds the instances of a block that lie within each instance of a module.
	groups map[scope]*group
	// through holds the dependencies of blocks that are never adopted.
	through map[string][]string
}

type scope struct{ block, module string }

type group struct {
	all   []*Instance
	byKey map[string][]*Instance
	// byText holds each under the texts that name it. A second is kept only to show that a text names none.
	byText map[string][]*Instance
}

// namingAttributes are those by which one resource is usually referred to in another.
var namingAttributes = []string{"id", "name", "self_link", "email", "member", "arn", "result", "hex"}

func newGraph(state *State) graph {
	g := graph{groups: map[scope]*group{}, through: map[string][]string{}}
	for block, dependencies := range state.data {
		g.through[block] = dependencies
	}
	for _, instance := range state.Instances {
		if instance.isBuiltIn() {
			g.through[instance.Block()] = append(g.through[instance.Block()], instance.Dependencies...)
			continue
		}
		for depth := range len(instance.Module) + 1 {
			within := scope{instance.Block(), moduleAddress(instance.Module[:depth])}
			if g.groups[within] == nil {
				g.groups[within] = &group{byKey: map[string][]*Instance{}, byText: map[string][]*Instance{}}
			}
			g.groups[within].add(instance)
		}
	}
	return g
}

func (g *group) add(instance *Instance) {
	g.all = append(g.all, instance)
	if key := keyText(instance.Key); key != "" {
		g.byKey[key] = append(g.byKey[key], instance)
	}
	for _, attribute := range namingAttributes {
		text := instance.Text(attribute)
		if named := g.byText[text]; text != "" && len(named) < 2 && !slices.Contains(named, instance) {
			g.byText[text] = append(named, instance)
		}
	}
}

func (g graph) needs(instance *Instance) (needed []*Instance) {
	var texts []string
	instance.Attributes.Value().Walk(func(_ value.Path, node value.Value) bool {
		if node.Kind() == value.KindString {
			texts = append(texts, node.Text(), path.Base(node.Text())) // a grant on the bucket logs says b/logs
		}
		return true
	})
	seen := map[string]bool{instance.Block(): true}
	for blocks := slices.Clone(instance.Dependencies); len(blocks) > 0; blocks = blocks[1:] {
		block := blocks[0]
		if seen[block] {
			continue
		}
		seen[block] = true
		blocks = append(blocks, g.through[block]...)
		if group := g.groups[scope{block, sharedModule(instance.Module, block)}]; group != nil {
			needed = append(needed, group.choose(instance, texts)...)
		}
	}
	return needed
}

// sharedModule returns the innermost instance of a module that holds both a resource and a block that it needs.
func sharedModule(module []ModuleCall, block string) string {
	depth := len(module)
	for !strings.HasPrefix(block, modulePrefix(module[:depth])) {
		depth--
	}
	return moduleAddress(module[:depth])
}

// manyInstances is the size from which two blocks with the same keys are taken to go in pairs.
const manyInstances = 8

// choose returns the instances that a dependent names in its attributes, or without such evidence all of them.
func (g *group) choose(dependent *Instance, texts []string) (named []*Instance) {
	for _, text := range texts {
		if len(g.byText[text]) == 1 {
			named = append(named, g.byText[text]...)
		}
	}
	if len(named) > 0 {
		return named
	}
	if paired := g.byKey[keyText(dependent.Key)]; len(paired) > 0 && len(g.all) >= manyInstances {
		return paired
	}
	return g.all
}
