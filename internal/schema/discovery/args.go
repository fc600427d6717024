package discovery

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

func (d *draft) addBodyArgs() {
	if d.body == nil {
		return
	}
	for _, f := range d.body.Fields {
		if !f.Flags.Has(schema.OutputOnly|schema.Lock) && (d.body == d.object || !isPlumbing(f)) {
			d.Args = append(d.Args, f)
		}
	}
}

// addWrapperArgs adds the fields that stand beside the resource in create's request.
func (d *draft) addWrapperArgs() {
	if d.REST.Wrapper == "" {
		return
	}
	for _, f := range d.api.Objects[d.create.Request].Fields {
		if f.Name != d.REST.Wrapper && !d.repeatsPath(f) && !f.Flags.Has(schema.OutputOnly) {
			d.addParameter(f)
		}
	}
}

// addQueryArgs adds the query parameters of create, update and delete.
func (d *draft) addQueryArgs() {
	for _, key := range []string{d.REST.Create, d.REST.Patch, d.REST.Put, d.REST.Delete} {
		if key == "" {
			continue
		}
		for _, f := range d.api.Methods[key].Query {
			if key != d.REST.Create {
				if f.Name == d.ownName || f.Name == "name" || f.Name == "parent" {
					continue
				}
				f.Flags &^= schema.Required
			}
			if !d.repeatsPath(f) {
				d.addParameter(f)
			}
		}
	}
}

// repeatsPath reports whether a parameter says what the path says, or said it once.
func (d *draft) repeatsPath(f schema.Field) bool {
	return slices.Contains(d.pathNames, f.Name) || f.Name == "parent" && len(d.pathNames) > 0 ||
		f.Flags.Has(schema.Deprecated) && (hasDefault(f.Name) || strings.HasSuffix(f.Name, "Id"))
}

// addParameter adds an argument that is no field of the resource. Where a
// writable field has its name, that one argument serves both.
func (d *draft) addParameter(f schema.Field) {
	wire := f.Name
	if strings.Contains(wire, ".") {
		f.Name = lowerCamel(wire)
	} else if wire == "projectId" && d.ownName != "projectsId" && d.ownName != wire && d.Args.Find(wire) == nil {
		f.Name = "project"
	}
	if f.Name == "" || isPlumbing(schema.Field{Name: wire, Type: f.Type, Flags: f.Flags}) || d.Args.Find(f.Name) != nil {
		return
	}
	if f.Name != wire {
		if d.REST.Renamed == nil {
			d.REST.Renamed = map[string]string{}
		}
		d.REST.Renamed[f.Name] = wire
	}
	f.Flags = f.Flags&^schema.OutputOnly | schema.Parameter
	if hasDefault(f.Name) || f.Name == "requestId" {
		f.Flags &^= schema.Required
	}
	d.Args = append(d.Args, f)
}

// isPlumbing reports whether a parameter is the provider's to set, or nobody's.
func isPlumbing(f schema.Field) bool {
	switch f.Name {
	case "paths", "updateMask", "validateOnly", "dryRun", "allowMissing", "projection", "view":
		return true
	}
	return f.Flags.Has(schema.Lock) || f.Type.Format == "google-fieldmask" || strings.HasPrefix(f.Name, "header.") ||
		strings.HasPrefix(f.Name, "if") && strings.HasSuffix(f.Name, "Match")
}
