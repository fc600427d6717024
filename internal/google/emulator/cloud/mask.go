package cloud

import (
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// patcher applies an update to a body: by its mask, as a merge, or as a replacement.
type patcher struct {
	req       *request
	validator *validator
}

// mask returns the paths of the call's update mask, wherever its method takes one.
func (p *patcher) mask() (paths []string, err error) {
	var sent []string
	needed, where := p.req.Kind.Rules.NeedsMask, "updateMask"
	isMask := func(f schema.Field) bool {
		byName := slices.Contains([]string{"paths", "updateMask.paths", "updateMask"}, f.Name)
		byFormat := f.Type.Format == "google-fieldmask" && f.Name != "readMask"
		if !byName && !byFormat {
			return false
		}
		needed, where = needed || f.Flags.Has(schema.Required), f.Name
		return true
	}
	for _, f := range p.req.Method.Query {
		if isMask(f) {
			sent = append(sent, p.req.Query[f.Name]...)
		}
	}
	for _, f := range p.req.API.Codec.Fields(p.req.Method.Request) {
		if p.req.Method.Request != p.req.Kind.Object && isMask(f) {
			sent = append(sent, tree.Text(p.req.Body[f.Name]))
		}
	}
	paths = strings.FieldsFunc(strings.Join(sent, ","), func(r rune) bool { return r == ',' || r == ' ' })
	if len(paths) == 0 && needed {
		return nil, wire.Missing(where)
	}
	return paths, nil
}

// applyMask copies each masked path. One that the client left out is reset.
func (p *patcher) applyMask(body, sent tree.Object, mask []string) error {
	for _, path := range mask {
		steps, ok := p.maskSteps(path)
		if !ok || !p.maskAllows(steps) {
			return p.badMask(path)
		}
		v, last := tree.At(sent, steps), len(steps)-1
		if v == nil && p.req.Kind.Rules.Transforms[strings.Join(steps[:last], ".")] == "projectKeys" && !isNumber(steps[last]) {
			return wire.Invalid("paths", path, "To remove a project, name it by its number.")
		}
		tree.SetAt(body, steps, tree.CloneValue(v))
	}
	return nil
}

func (p *patcher) badMask(path string) error {
	why := "It is no path of " + p.req.Kind.Object + "."
	if allowed := p.req.Kind.Rules.MaskPaths; len(allowed) > 0 {
		why = "Only these paths can be updated: " + strings.Join(allowed, ", ") + "."
	}
	return wire.Invalid("updateMask", path, why)
}

// maskSteps checks a mask's path against the schema and returns its wire names. A
// map key may be in backquotes, and one in a map of scalars may hold dots.
func (p *patcher) maskSteps(path string) (steps []string, ok bool) {
	t := schema.Type{Kind: schema.Struct, Ref: p.req.Kind.Object}
	for path != "" {
		step, rest, _ := strings.Cut(path, ".")
		if quoted, is := strings.CutPrefix(path, "`"); is {
			step, rest, _ = strings.Cut(quoted, "`")
			rest = strings.TrimPrefix(rest, ".")
		} else if t.Kind == schema.Map && t.Elem != nil && t.Elem.Kind == schema.String {
			step, rest = path, ""
		}
		step, t, ok = p.req.API.Codec.Member(t, step)
		if !ok {
			return nil, false
		}
		steps, path = append(steps, step), rest
	}
	return steps, ok
}

func (p *patcher) maskAllows(steps []string) bool {
	allowed := p.req.Kind.Rules.MaskPaths
	return len(allowed) == 0 || slices.ContainsFunc(allowed, func(pattern string) bool {
		return slices.EqualFunc(strings.Split(pattern, "."), steps, func(want, got string) bool { return want == "*" || want == got })
	})
}

func (p *patcher) applyUpdate(o *object, sent tree.Object) error {
	mask, err := p.mask()
	switch {
	case err != nil:
		return err
	case len(mask) > 0 && !slices.Equal(mask, []string{"*"}):
		return p.applyMask(o.Body, p.validator.writable(sent, false), mask)
	case len(mask) > 0 && len(p.req.Kind.Rules.MaskPaths) > 0:
		return p.badMask("*")
	case len(mask) == 0 && p.req.Verb == http.MethodPatch && !p.req.Kind.Rules.WholePatch:
		tree.Merge(o.Body, p.validator.writable(sent, true))
		return nil
	}
	// A replacement spares the fields that this version cannot name.
	for _, f := range p.req.API.Codec.Fields(p.req.Kind.Object) {
		delete(o.Body, f.Name)
	}
	tree.Merge(o.Body, p.validator.writable(sent, false))
	return nil
}
