package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// update serves the general PATCH and PUT.
func (c *call) update() (tree.Object, error) {
	name, err := c.writeTarget()
	if err != nil {
		return nil, err
	}
	sent, ok := c.sentResource()
	if !ok {
		return nil, c.unimplemented()
	}
	if c.flag("allowMissing") && c.lookup(c.API, c.Kind, name) == nil {
		o := newObject(c.API, c.Kind, name, c.writable(sent, false))
		c.setName(o, lastSegment(name))
		return c.insert(o)
	}
	before, err := c.findIdle(name)
	if err != nil {
		return nil, err
	}
	if err := c.checkUpdate(before, sent); err != nil {
		return nil, err
	}
	o := before.copy()
	if err := c.applyUpdate(o, sent); err != nil {
		return nil, err
	}
	c.keepServerFields(o, before)
	if err := c.complete(o, before); err != nil {
		return nil, err
	}
	if err := c.checkCases(c.Kind.Rules.UpdateCases, o, before); err != nil {
		return nil, err
	}
	return c.commit(updating, o, before)
}

// writeTarget returns the name of what is updated or deleted, which a few APIs take as a
// parameter on the collection's URL.
func (c *call) writeTarget() (string, error) {
	get := c.Kind.Get.Template
	if len(c.Template) >= len(get) {
		return c.ownName(), nil
	}
	parameter := route.Variable(get[len(get)-1])
	if c.Method.Query.Find(parameter) == nil {
		return "", c.unimplemented()
	}
	if c.Query.Get(parameter) == "" {
		return "", wire.Missing(parameter)
	}
	return c.name + "/" + route.Segment(c.Query.Get(parameter)), nil
}

// ownName returns the call's path without the word of a method, such as /resize.
func (c *call) ownName() string {
	segments := strings.Split(c.name, "/")
	if own := fillFrom(c.Kind.Get.Template, c.Template, segments); own != nil {
		return strings.Join(own, "/")
	}
	extra := max(0, len(c.Template)-len(c.Kind.Get.Template))
	return strings.Join(segments[:max(0, len(segments)-extra)], "/")
}

// fillFrom fills in a template from a path of another shape, as a few methods lack a
// word such as global. It is nil unless the two have the same variables.
func fillFrom(template, other, segments []string) []string {
	filled := slices.Clone(template)
	for i, s := range template {
		if !route.IsVariable(s) {
			continue
		}
		at := slices.Index(other, s)
		if at < 0 || len(other) != len(segments) {
			return nil
		}
		filled[i] = segments[at]
	}
	return filled
}

// sentResource finds the resource in an update's request, which may wrap it.
func (c *call) sentResource() (tree.Object, bool) {
	if c.Method.Request == c.Kind.Object {
		return c.Body, true
	}
	for _, f := range c.API.Codec.Fields(c.Method.Request) {
		if f.Type.Ref == c.Kind.Object {
			sent, _ := c.Body[f.Name].(tree.Object)
			return tree.Clone(sent), true
		}
	}
	return nil, false
}

func (c *call) checkUpdate(before *object, sent tree.Object) error {
	for _, path := range c.Kind.Rules.MustRepeat {
		if tree.Empty(tree.Get(sent, path)) {
			return wire.Missing("resource." + path)
		}
	}
	if err := c.checkExclusive(sent); err != nil {
		return err
	}
	rest := c.Kind.Resource.REST
	if id := tree.Get(sent, rest.IDArg); rest.IDStyle == schema.IDInBody && !tree.Empty(id) && !tree.Same(id, tree.Get(before.Body, rest.IDArg)) {
		return wire.Invalid("resource."+rest.IDArg, id, "It must match the resource that is updated.")
	}
	if err := c.checkLock(before, "fingerprint", sent["fingerprint"], c.Kind.Rules.NeedsLock); err != nil {
		return err
	}
	return c.checkLock(before, "etag", cmp.Or(tree.Text(sent["etag"]), c.Query.Get("etag")), false)
}

// checkLock compares a fingerprint or etag that the client sent with the resource's.
func (c *call) checkLock(o *object, path string, sent any, needed bool) error {
	current := tree.Text(tree.Get(o.Body, path))
	if f := c.API.Codec.Fields(c.Kind.Object).Find(path); f != nil && !f.Flags.Has(schema.Lock) {
		return nil
	}
	if current == "" || tree.Empty(sent) && !needed || sameToken(tree.Text(sent), current) {
		return nil
	}
	return c.stale(path)
}

func (c *call) stale(field string) error {
	if c.API.Rules.Errors == wire.Reasons {
		return wire.Errorf(http.StatusPreconditionFailed, "The supplied %s is missing or does not match the current one.", field)
	}
	return wire.Errorf(http.StatusConflict, "The supplied %s does not match the current one: there were concurrent changes.", field).With("ABORTED", "aborted")
}

func (c *call) applyUpdate(o *object, sent tree.Object) error {
	mask, err := c.mask()
	switch {
	case err != nil:
		return err
	case len(mask) > 0 && !slices.Equal(mask, []string{"*"}):
		return c.applyMask(o.Body, c.writable(sent, false), mask)
	case len(mask) > 0 && len(c.Kind.Rules.MaskPaths) > 0:
		return c.badMask("*")
	case len(mask) == 0 && c.Verb == http.MethodPatch && !c.Kind.Rules.WholePatch:
		tree.Merge(o.Body, c.writable(sent, true))
		return nil
	}
	// A replacement spares the fields that this version cannot name.
	for _, f := range c.API.Codec.Fields(c.Kind.Object) {
		delete(o.Body, f.Name)
	}
	tree.Merge(o.Body, c.writable(sent, false))
	return nil
}

// keepServerFields carries over what no update can touch: identity, output-only
// fields of structs that remain, and fields that have their own method.
func (c *call) keepServerFields(o, before *object) {
	kept := slices.Clone(c.Kind.Rules.SetterOnly)
	if rest := c.Kind.Resource.REST; rest.IDField != "" {
		kept = append(kept, rest.IDField)
	}
	if name := tree.Text(before.Body["name"]); c.canonical(name) == before.Name || c.Kind.Rules.IDFrom == "name" {
		kept = append(kept, "name")
	}
	c.API.Codec.Walk(c.Kind.Object, o.Body, func(_ tree.Object, f *schema.Field, path string) {
		if c.serverOwns(f, path) && !strings.Contains(path, "*") {
			kept = append(kept, path)
		}
	})
	for _, path := range kept {
		tree.Set(o.Body, path, tree.CloneValue(tree.Get(before.Body, path)))
	}
}
