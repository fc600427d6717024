package cloud

import (
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// customRequest reads and checks a request to a method that the rules describe.
type customRequest struct {
	req       *request
	validator *validator
}

// withDesired adds to a method's updates each desiredFoo whose foo has the same type.
func (cr *customRequest) withDesired(m *rules.Method) *rules.Method {
	holder := cr.req.API.Codec.Fields(cr.req.Method.Request).Find(m.Desired)
	if holder == nil {
		return m
	}
	wider := *m
	wider.Update = tree.Clone(m.Update)
	for _, f := range cr.req.API.Codec.Fields(holder.Type.Ref) {
		subject, ok := strings.CutPrefix(f.Name, "desired")
		if path := holder.Name + "." + f.Name; ok && subject != "" && !uses(m, path) {
			own := cr.req.API.Codec.Fields(cr.req.Kind.Object).Find(strings.ToLower(subject[:1]) + subject[1:])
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

func (cr *customRequest) checkSingle(m *rules.Method) error {
	if !m.Single {
		return nil
	}
	var parts []string
	for _, slot := range tree.Slots(cr.req.Body, m.Only) {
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
	return wire.Errorf(http.StatusBadRequest, "Exactly one update can be made at a time, and the request has %d: %s", len(parts),
		strings.Join(parts, ", "))
}

// checkSetterLocks wants the fingerprint that a setter's request has room for.
func (cr *customRequest) checkSetterLocks(before *object, m *rules.Method) error {
	for _, f := range cr.req.API.Codec.Fields(cr.req.Method.Request) {
		if !f.Flags.Has(schema.Lock) || m.Named { // the fingerprint of a new element is ignored
			continue
		}
		path := f.Name
		for field, template := range m.Set {
			if template == "{body}" {
				path = field + "." + f.Name
			}
		}
		if err := cr.validator.checkLock(before, path, cr.req.Body[f.Name], f.Name != "etag"); err != nil {
			return err
		}
	}
	return nil
}

// checkUnderstood refuses a part of a request that the rules would pass over.
func (cr *customRequest) checkUnderstood(m *rules.Method) error {
	if m.Only == "" {
		return nil
	}
	for _, slot := range tree.Slots(cr.req.Body, m.Only) {
		if !uses(m, slot.Path) && !slices.Contains(m.Ignores, slot.Path) {
			return wire.Unimplemented(slot.Path + " in the method " + cr.req.ID())
		}
	}
	return nil
}

// checkFrom refuses a method that the resource's state rules out.
func (cr *customRequest) checkFrom(o *object, m *rules.Method) error {
	for _, path := range tree.Keys(m.From) {
		if is := tree.Text(tree.Get(o.Body, path)); !cr.req.API.Codec.Matches(m.From[path], is) {
			return wire.Errorf(http.StatusBadRequest, "The resource '%s' cannot take %s while its %s is '%s'.", o.Name, cr.req.Short, path, is).
				With("FAILED_PRECONDITION", "failedPrecondition")
		}
	}
	return nil
}
