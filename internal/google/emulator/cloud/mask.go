package cloud

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// mask returns the paths of the call's update mask, wherever its method takes one.
func (c *call) mask() (paths []string, err error) {
	var sent []string
	needed, where := c.Kind.Rules.NeedsMask, "updateMask"
	isMask := func(f schema.Field) bool {
		if f.Name != "paths" && f.Name != "updateMask.paths" && f.Name != "updateMask" && (f.Type.Format != "google-fieldmask" || f.Name == "readMask") {
			return false
		}
		needed, where = needed || f.Flags.Has(schema.Required), f.Name
		return true
	}
	for _, f := range c.Method.Query {
		if isMask(f) {
			sent = append(sent, c.Query[f.Name]...)
		}
	}
	for _, f := range c.API.Codec.Fields(c.Method.Request) {
		if c.Method.Request != c.Kind.Object && isMask(f) {
			sent = append(sent, tree.Text(c.Body[f.Name]))
		}
	}
	paths = strings.FieldsFunc(strings.Join(sent, ","), func(r rune) bool { return r == ',' || r == ' ' })
	if len(paths) == 0 && needed {
		return nil, wire.Missing(where)
	}
	return paths, nil
}

// applyMask copies each masked path. One that the client left out is reset.
func (c *call) applyMask(body, sent tree.Object, mask []string) error {
	for _, path := range mask {
		steps, ok := c.maskSteps(path)
		if !ok || !c.maskAllows(steps) {
			return c.badMask(path)
		}
		v, last := tree.At(sent, steps), len(steps)-1
		if v == nil && c.Kind.Rules.Transforms[strings.Join(steps[:last], ".")] == "projectKeys" && !isNumber(steps[last]) {
			return wire.Invalid("paths", path, "To remove a project, name it by its number.")
		}
		tree.SetAt(body, steps, tree.CloneValue(v))
	}
	return nil
}

func (c *call) badMask(path string) error {
	why := "It is no path of " + c.Kind.Object + "."
	if allowed := c.Kind.Rules.MaskPaths; len(allowed) > 0 {
		why = "Only these paths can be updated: " + strings.Join(allowed, ", ") + "."
	}
	return wire.Invalid("updateMask", path, why)
}

// maskSteps checks a mask's path against the schema and returns its wire names. A
// map key may be in backquotes, and one in a map of scalars may hold dots.
func (c *call) maskSteps(path string) (steps []string, ok bool) {
	t := schema.Type{Kind: schema.Struct, Ref: c.Kind.Object}
	for path != "" {
		step, rest, _ := strings.Cut(path, ".")
		if quoted, is := strings.CutPrefix(path, "`"); is {
			step, rest, _ = strings.Cut(quoted, "`")
			rest = strings.TrimPrefix(rest, ".")
		} else if t.Kind == schema.Map && t.Elem != nil && t.Elem.Kind == schema.String {
			step, rest = path, ""
		}
		if step, t, ok = c.API.Codec.Member(t, step); !ok {
			return nil, false
		}
		steps, path = append(steps, step), rest
	}
	return steps, ok
}

func (c *call) maskAllows(steps []string) bool {
	allowed := c.Kind.Rules.MaskPaths
	return len(allowed) == 0 || slices.ContainsFunc(allowed, func(pattern string) bool {
		return slices.EqualFunc(strings.Split(pattern, "."), steps, func(want, got string) bool { return want == "*" || want == got })
	})
}
