package discovery

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// findID decides how a new resource gets its id.
func (d *draft) findID() {
	style, arg := d.guessID()
	if fix := d.correction; fix.ID == schema.IDFromServer {
		style, arg = fix.ID, ""
	} else if fix.ID != "" && d.hasArg(cmp.Or(fix.IDArg, "name")) {
		style, arg = fix.ID, cmp.Or(fix.IDArg, "name")
	}
	d.REST.IDStyle, d.REST.IDArg = style, arg
	d.REST.IDField = cmp.Or(d.correction.IDField, d.idField())
	if style == schema.IDInPath && d.Args.Find(arg) == nil {
		d.Args = append(d.Args, schema.Field{Name: arg, Type: schema.Type{Kind: schema.String}, Flags: schema.Parameter})
	}
	if f := d.Args.Find(arg); f != nil {
		f.Type.Pattern = cmp.Or(d.correction.IDPattern, f.Type.Pattern)
	}
	d.relaxID()
}

// relaxID lifts any requirement to give the id, which has an automatic default,
// or what follows from it: a full name, or the rest of a reference that holds it.
func (d *draft) relaxID() {
	top, _, nested := strings.Cut(d.REST.IDArg, ".")
	for _, fields := range []schema.Fields{d.Args, d.object.Fields} {
		for i, f := range fields {
			if f.Name == top || f.Name == "name" && d.REST.IDField == "name" {
				fields[i].Flags &^= schema.Required
			}
		}
	}
	if nested {
		reference := d.api.Objects[d.Args.Find(top).Type.Ref].Fields
		for i := range reference {
			reference[i].Flags &^= schema.Required
		}
	}
}

func (d *draft) guessID() (schema.IDStyle, string) {
	if strings.Contains(d.REST.CreatePath, "{"+ownID+"}") {
		slots := slotsOf(d.get)
		return schema.IDInPath, slots[len(slots)-1].argument()
	}
	if name := d.idAmong(d.create.Query); name != "" {
		return schema.IDInQuery, name
	}
	if d.REST.Wrapper != "" {
		if name := d.idAmong(d.api.Objects[d.create.Request].Fields); name != "" {
			return schema.IDInWrapper, name
		}
	} else if d.body != nil && d.body != d.object {
		if name := d.idAmong(d.body.Fields); name != "" {
			return schema.IDInWrapper, name
		}
	}
	return d.guessIDInBody()
}

func (d *draft) guessIDInBody() (schema.IDStyle, string) {
	noun := singular(lastPart(d.REST.Collection))
	for _, nested := range []string{noun + "Reference." + noun + "Id", "metadata.name"} {
		if d.object.Fields.Find("name") == nil && d.hasArg(nested) {
			return schema.IDInBody, nested
		}
	}
	f := d.Args.Find(d.shortIDField())
	switch {
	case f == nil || f.Flags.Has(schema.Parameter) || f.Type.Kind != schema.String:
		return schema.IDFromServer, ""
	case f.Name == "name" && strings.HasPrefix(d.get.Path[max(0, strings.LastIndex(d.get.Path, "{")):], "{+"):
		if clientPicksFullName(*f) {
			return schema.IDInFullName, f.Name
		}
		return schema.IDFromServer, ""
	case f.Type.Pattern == "" && serverPicks(f.Doc):
		return schema.IDFromServer, ""
	}
	return schema.IDInBody, f.Name
}

// idAmong finds the parameter that names the new resource: the one called after
// it, or else the only one that is an id of nothing else.
func (d *draft) idAmong(params schema.Fields) string {
	noun := strings.ToLower(singular(lastPart(d.REST.Collection)))
	var others []string
	for _, f := range params {
		stem, isID := strings.CutSuffix(strings.ToLower(strings.ReplaceAll(f.Name, "_", "")), "id")
		if !isID || strings.Contains(f.Name, ".") {
			continue
		}
		if stem != "" && !hasAnySuffix(f.Name, "Id", "_id") { // a word such as valid
			continue
		}
		if f.Type.Kind != schema.String || d.Args.Find(f.Name) == nil {
			continue
		}
		if stem == noun || stem == strings.ToLower(d.object.Name) {
			return f.Name
		}
		otherThings := []string{"request", "parent", "project", "location", "customer", "clientoperation", "external"}
		if !slices.Contains(otherThings, stem) && !f.Flags.Has(schema.Deprecated) {
			others = append(others, f.Name)
		}
	}
	if len(others) == 1 && !strings.Contains(d.REST.CreatePath, "{"+others[0]+"}") { // that would be a parent's
		return others[0]
	}
	return ""
}

// shortIDField returns the field of the resource that get's own placeholder stands for.
func (d *draft) shortIDField() string {
	candidates := []string{d.ownName, "name", "id"}
	if strings.HasSuffix(d.ownName, "Id") && !strings.Contains(d.get.Path, "{+") && d.object.Fields.Find("id") != nil {
		candidates = []string{d.ownName, "id", "name"}
	}
	for _, name := range candidates {
		if f := d.object.Fields.Find(name); f != nil && (f.Type.Kind == schema.String || f.Type.Kind == schema.Int) &&
			(name != d.ownName || name == "name" || d.object.Fields.Find("name") == nil || strings.HasSuffix(name, "Id")) {
			return name
		}
	}
	return ""
}

func (d *draft) idField() string {
	if d.REST.IDStyle == schema.IDInBody {
		return d.REST.IDArg
	}
	return d.shortIDField()
}

// hasArg reports whether a dotted path leads to a writable field among the arguments.
func (d *draft) hasArg(path string) bool {
	fields := d.Args
	for name := range strings.SplitSeq(path, ".") {
		f := fields.Find(name)
		if f == nil || f.Flags.Has(schema.OutputOnly) {
			return false
		}
		fields = nil
		if object := d.api.Objects[f.Type.Ref]; object != nil {
			fields = object.Fields
		}
	}
	return true
}

// clientPicksFullName wants evidence, because the mistake is worse this way
// round: a name that the server picks can still be set, where it is writable.
func clientPicksFullName(f schema.Field) bool {
	marked, _ := leadingMarkers(f.Doc)
	return !serverPicks(f.Doc) && (marked.Has(schema.Required) ||
		mentions(f.Doc, "caller-specified", "user-defined", "user-specified", "user-provided", "provided by the client",
			"provided by the user", "specified by the user", "must be unique", "can contain", "must begin with", "must start with"))
}

func serverPicks(doc string) bool {
	return mentions(doc, "server-assigned", "server assigned", "server-generated", "server generated", "server-defined",
		"system-generated", "system generated", "system-assigned", "service-generated", "service-assigned", "auto-generated",
		"autogenerated", "automatically generated", "generated by", "assigned by", "set by the server", "is generated",
		"be generated", "is assigned", "be assigned", "ignored", "must be empty", "populates", "for update", "during update",
		"on update", "output only", "read-only", "should not be set", "must not be set", "do not set")
}
