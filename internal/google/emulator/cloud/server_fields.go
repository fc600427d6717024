package cloud

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// stamp sets the fields that servers fill in by convention, where the type has them.
func (s scope) stamp(api *route.API, kind *route.Kind) {
	o, fields := s.object, api.Codec.Fields(kind.Object)
	for name, template := range api.Rules.Computed {
		if v := s.expand(template); v != nil && fields.Find(name) != nil {
			o.Body[name] = v
		}
	}
	for i := range fields {
		f := &fields[i]
		if template := conventional(f); template != "" && o.Body[f.Name] == nil {
			o.Body[f.Name] = s.expandText(template)
		}
		switch {
		case f.Name == "updateTime" && isOutput(f) || f.Name == "updated" && isOutput(f):
			o.Body[f.Name] = s.timestamp()
		case f.Flags.Has(schema.Lock):
			o.Body[f.Name] = o.lock(f.Name)
		}
	}
}

func (o *object) lock(field string) string {
	if field == "labelFingerprint" {
		if labels := o.Body["labels"]; !tree.Empty(labels) {
			return digest(labels)
		}
		return digest(o.Body["resourceLabels"])
	}
	return digest(o.UID, o.Revision)
}

func isOutput(f *schema.Field) bool { return f.Flags.Has(schema.OutputOnly) }

// conventional returns the template for a field that is set once, at creation.
func conventional(f *schema.Field) string {
	switch {
	case f.Name == "id" && f.Type.Format == "uint64":
		return "{uid}"
	case !isOutput(f):
		return ""
	}
	switch f.Name {
	case "id", "uniqueId":
		return "{uid}"
	case "uid":
		return "{uuid}"
	case "createTime", "creationTime", "creationTimestamp", "insertTime", "timeCreated":
		return "{now}"
	case "selfLink":
		return "{api}{name|escaped}"
	case "selfLinkWithId":
		return "{api}{collection}/{uid}"
	case "state", "status", "lifecycleState":
		for _, healthy := range []string{"ACTIVE", "READY", "RUNNING", "RUNNABLE", "ENABLED"} {
			if slices.Contains(f.Type.Enum, healthy) {
				return healthy
			}
		}
	}
	return ""
}

// writable returns what a client may write of a body: no nulls unless they are kept
// for a merge patch, no output-only fields and no locks.
func (c *call) writable(body tree.Object, keepNulls bool) tree.Object {
	out := tree.Clone(body)
	if !keepNulls {
		out = tree.Object{}
		tree.Merge(out, body)
	}
	c.API.Codec.Walk(c.Kind.Object, out, func(parent tree.Object, f *schema.Field, path string) {
		if c.serverOwns(f, path) {
			delete(parent, f.Name)
		}
	})
	return out
}

func (c *call) serverOwns(f *schema.Field, path string) bool {
	owned := f.Flags.Has(schema.OutputOnly|schema.Lock) || path == "id" && f.Type.Format == "uint64"
	return owned && !slices.Contains(c.Kind.Rules.Writable, path)
}
