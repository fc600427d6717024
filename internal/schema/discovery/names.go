package discovery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// assignNames names each resource after its collection. Where several share a
// name, the one that users most likely mean keeps it, and each other is prefixed
// with the parents that set it apart: Sink, FolderSink, OrganizationSink.
func assignNames(drafts []*draft) {
	slices.SortStableFunc(drafts, func(a, b *draft) int { return slices.Compare(a.rank(), b.rank()) })
	holders := map[string]*draft{}
	claim := func(d *draft, name string) {
		if key := strings.ToLower(name); d.Name == "" && name != "" && holders[key] == nil {
			d.Name, holders[key] = name, d
		}
	}
	for _, d := range drafts {
		claim(d, d.correction.Name)
	}
	for _, d := range drafts {
		claim(d, d.plainName())
	}
	for _, d := range drafts {
		if d.Name != "" {
			continue
		}
		claim(d, cmp.Or(d.prefix(holders[strings.ToLower(d.plainName())].parents()), "Global")+d.plainName())
		claim(d, d.prefix(nil)+d.plainName())
		claim(d, d.prefix(nil)+"Global"+d.plainName())
		for n := 2; d.Name == ""; n++ {
			claim(d, fmt.Sprint(d.prefix(nil), d.plainName(), n))
		}
	}
}

func (d *draft) plainName() string {
	name := upperCamel(singular(lastPart(d.REST.Collection)))
	// A collection in lower case (targetservers) takes its capitals from its schema.
	ending := d.object.Name[max(0, len(d.object.Name)-len(name)):]
	if name != "" && strings.EqualFold(ending, name) && name[1:] == strings.ToLower(name[1:]) {
		name = upperCamel(ending)
	}
	if name == "" || name[0] <= '9' {
		return "Resource" + name
	}
	return name
}

func (d *draft) parents() []string {
	parts := strings.Split(d.REST.Collection, ".")
	return parts[:len(parts)-1]
}

// prefix joins the parents other than the given ones.
func (d *draft) prefix(except []string) string {
	var prefix string
	for _, parent := range d.parents() {
		if !slices.Contains(except, parent) {
			prefix += upperCamel(singular(parent))
		}
	}
	return strings.TrimLeft(prefix, "0123456789")
}

// rank puts first what is in a project, then in a location, then nearest the root.
func (d *draft) rank() []int {
	parents := d.parents()
	lacks := func(parent string) int {
		if slices.Contains(parents, parent) {
			return 0
		}
		return 1
	}
	return []int{lacks("projects"), lacks("locations"), lacks("organizations"), len(parents)}
}
