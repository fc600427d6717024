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
			o.Body[f.Name] = s.tx.timestamp()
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
