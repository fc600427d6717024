package cloud

import (
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// withDesired adds to a method's updates each desiredFoo whose foo has the same type.
func (c *call) withDesired(m *rules.Method) *rules.Method {
	holder := c.API.Codec.Fields(c.Method.Request).Find(m.Desired)
	if holder == nil {
		return m
	}
	wider := *m
	wider.Update = tree.Clone(m.Update)
	for _, f := range c.API.Codec.Fields(holder.Type.Ref) {
		subject, ok := strings.CutPrefix(f.Name, "desired")
		if path := holder.Name + "." + f.Name; ok && subject != "" && !uses(m, path) {
			own := c.API.Codec.Fields(c.Kind.Object).Find(strings.ToLower(subject[:1]) + subject[1:])
			if own != nil && own.Type.Kind == f.Type.Kind && own.Type.Ref == f.Type.Ref {
				wider.Update[own.Name] = "{body." + path + "}"
			}
		}
	}
	return &wider
}

// uses reports whether a method takes a value from a part of the request, or from within it.
func uses(m *rules.Method, path string) bool {
	for _, templates := range []tree.Object{m.Set, m.Update, m.Merge} {
		for _, template := range templates {
			if rest, ok := strings.CutPrefix(tree.Text(template), "{body."+path); ok && strings.IndexAny(rest, "}.|") == 0 {
				return true
			}
		}
	}
	return false
}

func (c *call) checkSingle(m *rules.Method) error {
	if !m.Single {
		return nil
	}
	var parts []string
	for _, slot := range tree.Slots(c.Body, m.Only) {
		if !slices.Contains(m.Ignores, slot.Path) {
			parts = append(parts, slot.Path)
		}
	}
	holdsAll := func(group []string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(group, part) })
	}
	if len(parts) == 1 || len(parts) > 1 && slices.ContainsFunc(m.Together, holdsAll) {
		return nil
	}
	return wire.Errorf(http.StatusBadRequest, "Exactly one update can be made at a time, and the request has %d: %s", len(parts), strings.Join(parts, ", "))
}
