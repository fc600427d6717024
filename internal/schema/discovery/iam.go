package discovery

import (
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// attachment is a collection whose members have an IAM policy.
type attachment struct {
	collection      string
	get             *schema.Method
	policy, binding *schema.Object
	plain           string // the name of the collection's own type, if it has one
}

// readPolicies makes three types of each attachment.
func (r *reader) readPolicies() {
	attachments := r.attachments()
	// A type's own name is kept for its own policy.
	for _, own := range []bool{true, false} {
		for _, a := range attachments {
			if short := a.name("projects", "locations", "zones", "global"); (short == a.plain) == own {
				r.addPolicyTypes(a, r.freeName("IamPolicy", short, a.plain, a.name()))
			}
		}
	}
}

func (r *reader) attachments() (found []attachment) {
	plain := map[string]string{}
	for name, resource := range r.api.Resources {
		plain[resource.REST.Collection] = name
	}
	for _, key := range slices.Sorted(maps.Keys(r.api.Methods)) {
		collection, ok := strings.CutSuffix(key, ".getIamPolicy")
		a := attachment{collection: collection, get: r.api.Methods[key], plain: plain[collection]}
		if set := r.api.Methods[collection+".setIamPolicy"]; !ok || set == nil || set.Request == "" || len(slotsOf(a.get)) == 0 {
			continue
		}
		a.policy = r.api.Objects[a.get.Response]
		if a.policy != nil && a.policy.Fields.Find("bindings") != nil {
			a.binding = r.api.Objects[a.policy.Fields.Find("bindings").Type.Innermost().Ref]
			if a.binding != nil {
				found = append(found, a)
			}
		}
	}
	return found
}

// name joins the collection's parents, other than those given, and its own noun.
func (a attachment) name(except ...string) string {
	d := draft{Resource: &schema.Resource{REST: &schema.REST{Collection: a.collection}}}
	return d.prefix(except) + upperCamel(singular(lastPart(a.collection)))
}

func (r *reader) addPolicyTypes(a attachment, stem string) {
	path, variables := namedPath(a.get, "name", "role", "member", "members", "condition", "bindings", "auditConfigs", "etag")
	for _, suffix := range []string{":getIamPolicy", "/getIamPolicy", "/iam"} {
		path = strings.TrimSuffix(path, suffix)
	}
	last := variables[len(variables)-1]
	grant := slices.DeleteFunc(pathArgs(variables), func(f schema.Field) bool { return f.Name == last })
	grant = withFields(grant, ownField("name", schema.String, schema.Parameter|schema.Required))
	grant = withFields(grant, ownField("role", schema.String, schema.Required))
	grant = withFields(grant, borrowed(a.binding, "condition", 0)...)
	whole := withFields(pathArgs(variables), borrowed(a.policy, "bindings", schema.Required)...)
	whole = withFields(whole, borrowed(a.policy, "auditConfigs", 0)...)
	for _, form := range []struct {
		suffix, idArg string
		lifecycle     schema.Lifecycle
		args          schema.Fields
	}{
		{"IamMember", "name", schema.IAMMember, withFields(grant, ownField("member", schema.String, schema.Required))},
		{"IamBinding", "name", schema.IAMBinding, withFields(grant, borrowed(a.binding, "members", schema.Required)...)},
		{"IamPolicy", last, schema.IAMPolicy, whole},
	} {
		name := stem + form.suffix
		if r.isTaken(name) {
			continue
		}
		r.add(&schema.Resource{
			Name: name, Object: r.addObject(name, form.args), Args: form.args, Lifecycle: form.lifecycle,
			REST: &schema.REST{
				Collection: a.collection, Get: a.collection + ".getIamPolicy", Write: a.collection + ".setIamPolicy", SelfPath: path, IDArg: form.idArg,
			},
		})
	}
}

// borrowed returns a field of an object with other flags, if the object has it.
func borrowed(from *schema.Object, name string, flags schema.Flags) schema.Fields {
	if f := from.Fields.Find(name); f != nil {
		return schema.Fields{{Name: name, Type: f.Type, Flags: flags}}
	}
	return nil
}

// addObject makes the object of a type whose outputs are its arguments, and returns its key.
func (r *reader) addObject(name string, args schema.Fields) string {
	for r.api.Objects[name] != nil {
		name += "State"
	}
	fields := slices.Clone(args)
	for i := range fields {
		fields[i].Flags = 0
	}
	r.api.Objects[name] = &schema.Object{Name: name, Fields: fields}
	return name
}
