package cloud

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// scope gives the variables of the rules' templates their values, for one resource.
type scope struct {
	tx     *tx
	object *object
	extra  tree.Object // each, key, body, query
}

func (t *tx) scope(o *object) scope { return scope{tx: t, object: o, extra: tree.Object{}} }

type assignMode int

const (
	fillVacant assignMode = iota // only where nothing is
	overwrite                    // a template with no value changes nothing
	mirror                       // a template with no value clears
	overlay                      // like overwrite, but a struct keeps the fields that the value lacks
)

// assign expands each template into the places that its path names.
func (s scope) assign(templates tree.Object, mode assignMode) {
	for _, path := range tree.Keys(templates) {
		for _, slot := range tree.Slots(s.object.Body, path) {
			if mode == fillVacant && slot.Value != nil && !strings.HasSuffix(tree.Text(slot.Value), "_UNSPECIFIED") {
				continue
			}
			s.extra["key"] = slot.Key
			v := s.expand(templates[path])
			old, _ := slot.Value.(tree.Object)
			if fields, ok := v.(tree.Object); ok && mode == overlay && old != nil {
				maps.Copy(old, fields)
			} else if v != nil || mode == mirror || templates[path] == nil {
				slot.Set(v)
			}
		}
	}
}

// expand fills in a template. It is nil if a variable has no value.
func (s scope) expand(template any) any {
	switch template := template.(type) {
	case string:
		return s.expandText(template)
	case []any:
		out := make([]any, 0, len(template))
		for _, e := range template {
			if v := s.expand(e); v != nil {
				out = append(out, v)
			}
		}
		return out
	case tree.Object:
		out := tree.Object{}
		for k, e := range template {
			if v := s.expand(e); v != nil {
				out[k] = v
			}
		}
		return out
	}
	return template
}

func (s scope) text(template string) string { return tree.Text(s.expandText(template)) }

// expandText keeps a value's own type if the template is that one variable alone.
func (s scope) expandText(template string) any {
	var out strings.Builder
	for rest := template; rest != ""; {
		before, open, found := strings.Cut(rest, "{")
		out.WriteString(before)
		if !found {
			break
		}
		var name string
		name, rest, _ = strings.Cut(open, "}")
		v := s.variable(name)
		if v == nil || len(name)+2 == len(template) {
			return tree.CloneValue(v)
		}
		out.WriteString(tree.Text(v))
	}
	return out.String()
}

// variable evaluates name or name|filter|filter.
func (s scope) variable(expression string) any {
	steps := strings.Split(expression, "|")
	var v any
	if path, ok := strings.CutPrefix(steps[0], "."); ok {
		v = tree.Get(s.object.Body, path)
	} else if extra := tree.Get(s.extra, steps[0]); extra != nil {
		v = extra
	} else if text := s.builtin(steps[0]); text != "" {
		v = text
	}
	for _, name := range steps[1:] {
		v = s.filter(name, v)
	}
	return v
}

func (s scope) builtin(name string) string {
	o := s.object
	switch name {
	case "name":
		return o.Name
	case "id":
		return lastSegment(o.Name)
	case "collection":
		return parentOf(o.Name)
	case "parent":
		return parentOf(parentOf(o.Name))
	case "uid":
		return o.UID
	case "uuid":
		return uuid.NewSHA1(uuid.Nil, []byte(o.UID)).String()
	case "revision":
		return strconv.Itoa(o.Revision)
	case "project":
		return o.Project
	case "zone":
		return after(o.Name, "zones")
	case "region":
		return regionOf(o.Name)
	case "ownRegion":
		return after(o.Name, "regions")
	case "location":
		return after(o.Name, "locations")
	case "scope":
		return "projects/" + o.Project + "/" + scopeOf(o.Name)
	}
	return s.generated(name)
}

// generated returns the variables that are no part of the resource's identity.
func (s scope) generated(name string) string {
	o := s.object
	switch name {
	case "api":
		return wire.LinkMark
	case "origin":
		return s.tx.origin
	case "hexId":
		return fmt.Sprintf("%.20x", sha256.Sum256([]byte(o.UID)))
	case "keyFile":
		return s.keyFile()
	case "caCertificate":
		return s.caCertificate()
	case "now":
		return s.tx.timestamp()
	case "octet":
		return strconv.Itoa(2 + int(sha256.Sum256([]byte(o.UID))[0])%250)
	}
	return ""
}

func (t *tx) requestScope(req *request, o *object) scope {
	s, query := t.scope(o), tree.Object{}
	for name := range req.Query {
		query[name] = req.Query.Get(name)
		if f := req.Method.Query.Find(name); f != nil && f.Type.Kind == schema.Bool {
			query[name] = req.flag(name)
		}
	}
	s.extra["body"], s.extra["query"] = req.Body, query
	return s
}
