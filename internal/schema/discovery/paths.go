package discovery

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

const ownID = "$id"

// slot is a placeholder in a flat path.
type slot struct {
	name  string // without braces
	after string // the segment before it
}

// rewrite renames each placeholder of a method's flat path, in order.
func rewrite(m *schema.Method, rename func(slot) string) string {
	segments := strings.Split(m.Flat(), "/")
	previous := ""
	for i, segment := range segments {
		if name, rest, ok := strings.Cut(segment, "}"); ok && strings.HasPrefix(name, "{") {
			segments[i] = "{" + rename(slot{strings.TrimLeft(name, "{+"), previous}) + "}" + rest
		}
		previous = segment
	}
	return strings.Join(segments, "/")
}

func slotsOf(m *schema.Method) (slots []slot) {
	rewrite(m, func(s slot) string {
		slots = append(slots, s)
		return ""
	})
	return slots
}

// argument returns the name of the argument that fills the slot.
func (s slot) argument() string {
	name := lowerCamel(s.name)
	if stem, ok := strings.CutSuffix(name, "Id"); ok && strings.EqualFold(stem, lowerCamel(s.after)) {
		name = singular(stem) + "Id"
	}
	if place := strings.TrimSuffix(name, "Id"); hasDefault(place) {
		return place
	}
	return name
}

// hasDefault reports whether configuration supplies the argument.
func hasDefault(name string) bool {
	return slices.Contains([]string{"project", "region", "zone", "location"}, name)
}

// readPaths works out CreatePath and SelfPath, and adds an argument for each parent in them.
func (d *draft) readPaths() error {
	createSlots, getSlots := slotsOf(d.create), slotsOf(d.get)
	own := d.ownSlot(getSlots, createSlots)
	if own < 0 {
		return errors.New("the path of its get method has no place for an id")
	}
	d.ownName = getSlots[own].name
	// A parent has one name in both paths, even if the document gives it two.
	var used []string
	i := -1
	d.REST.CreatePath = rewrite(d.create, func(s slot) string {
		if i++; i == own && s.after == getSlots[own].after {
			return ownID
		}
		name := s.argument()
		for n := 2; slices.Contains(used, name); n++ {
			name = fmt.Sprint(s.argument(), n)
		}
		used = append(used, name)
		d.addPathArg(name, s, d.create)
		return name
	})
	i = -1
	d.REST.SelfPath = rewrite(d.get, func(s slot) string {
		switch i++; {
		case i == own:
			return ownID
		case i < len(used) && createSlots[i].after == s.after:
			return used[i]
		case i > own && d.Args.Find(s.name) != nil: // part of the key, as a record set's type is
			d.Args.Find(s.name).Flags |= schema.Required
		case !slices.Contains(used, s.argument()):
			d.addPathArg(s.argument(), s, d.get)
		}
		return s.argument()
	})
	return nil
}

// ownSlot returns the index of the slot in get's path that takes the id, or -1.
func (d *draft) ownSlot(getSlots, createSlots []slot) int {
	own := len(getSlots) - 1
	for own > len(createSlots) && strings.HasPrefix(getSlots[own].after, "{") && d.Args.Find(getSlots[own].name) != nil {
		own--
	}
	path := d.get.Flat()
	if own >= 0 && own < len(createSlots) && createSlots[own].after == getSlots[own].after && !strings.HasSuffix(path, "}") {
		return -1 // the one child of its parent
	}
	return own
}

// addPathArg adds a parent's id, in place of any field of the body with its name.
func (d *draft) addPathArg(name string, s slot, m *schema.Method) {
	arg := schema.Field{Name: name, Type: schema.Type{Kind: schema.String}, Flags: schema.Parameter}
	if param := m.PathParams.Find(s.name); param != nil {
		arg.Doc = param.Doc
	}
	if !hasDefault(name) {
		arg.Flags |= schema.Required
	}
	d.pathNames = append(d.pathNames, s.name, name, name+"Id")
	d.Args = slices.DeleteFunc(d.Args, func(f schema.Field) bool { return f.Name == name })
	for _, twin := range []string{s.name, name + "Id", "parent"} {
		if f := d.Args.Find(twin); f != nil {
			f.Flags &^= schema.Required
		}
	}
	d.Args = append(d.Args, arg)
}
