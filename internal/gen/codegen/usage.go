package codegen

import "github.com/purlin-iac/purlin/internal/schema"

// unsettable marks the fields that are no arguments.
const unsettable = schema.OutputOnly | schema.Lock

// usage says what the resources need of a model. Objects are keyed by id.
type usage struct {
	dirs     map[string]bool
	plain    map[string]bool // needs a plain struct
	settable map[string]bool // needs Args and a List too
	// cycle is equal for objects that would contain each other, were it not for pointers: A has a B, which has an A.
	cycle map[string]int
}

func (m model) usage() usage {
	use := usage{dirs: map[string]bool{}, plain: map[string]bool{}, settable: map[string]bool{}}
	for dir, u := range m {
		for _, r := range u.resources {
			outputs := schema.Fields{{Type: schema.Type{Ref: dir + " " + r.Object}}}
			if r.Hosted != nil { // no function returns it as a plain value
				outputs = u.objectOf(r).Fields
			}
			use.dirs[dir] = true
			m.reach(outputs, 0, use.plain)
			m.reach(r.Args, 0, use.plain)
			m.reach(r.Args, unsettable, use.settable)
		}
	}
	cycles := cycleFinder{model: m, order: map[string]int{}, cycle: map[string]int{}}
	for id := range use.plain {
		dir, _ := splitID(id)
		use.dirs[dir] = true
		cycles.visit(id)
	}
	use.cycle = cycles.cycle
	return use
}

func (m model) reach(fields schema.Fields, except schema.Flags, seen map[string]bool) {
	for _, f := range fields {
		if id := f.Type.Innermost().Ref; id != "" && !seen[id] && !f.Flags.Has(except) {
			seen[id] = true
			m.reach(m.object(id).Fields, except, seen)
		}
	}
}

// cycleFinder finds the strongly connected components, by Tarjan's method, of the
// graph in which an object leads to those that it holds outside any list or map.
type cycleFinder struct {
	model        model
	order, cycle map[string]int
	open         []string
}

// visit returns the earliest open object that id leads to, as its place in order.
func (k *cycleFinder) visit(id string) int {
	if place, seen := k.order[id]; seen {
		return place
	}
	place, depth := len(k.order)+1, len(k.open)
	k.order[id], k.open = place, append(k.open, id)
	earliest := place
	for _, f := range k.model.object(id).Fields {
		if f.Type.Kind == schema.Struct && k.cycle[f.Type.Ref] == 0 {
			earliest = min(earliest, k.visit(f.Type.Ref))
		}
	}
	if earliest == place {
		for _, member := range k.open[depth:] {
			k.cycle[member] = place
		}
		k.open = k.open[:depth]
	}
	return earliest
}
