package discovery

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

func (r *reader) readMethods(prefix string, c collection) error {
	for _, name := range slices.Sorted(maps.Keys(c.Methods)) {
		m, err := r.readMethod(c.Methods[name])
		if err != nil {
			return fmt.Errorf("method %q: %w", prefix+name, err)
		}
		r.api.Methods[prefix+name] = m
	}
	for _, name := range slices.Sorted(maps.Keys(c.Resources)) {
		if err := r.readMethods(prefix+name+".", c.Resources[name]); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readMethod(m method) (*schema.Method, error) {
	if !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}, m.Verb) {
		return nil, fmt.Errorf("its httpMethod %q is unknown", m.Verb)
	}
	out := &schema.Method{Verb: m.Verb, Path: m.Path, APIVersion: m.APIVersion}
	if flat := flatPath(m); flat != m.Path {
		out.FlatPath = flat
	}
	for _, path := range []string{out.Path, out.FlatPath} {
		if err := checkPath(path); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Parameters)) {
		field, err := r.readField("Parameter", name, m.Parameters[name])
		if err != nil {
			return nil, fmt.Errorf("parameter %q: %w", name, err)
		}
		if m.Parameters[name].Location == "path" {
			out.PathParams = append(out.PathParams, field)
		} else {
			out.Query = append(out.Query, field)
		}
	}
	var err error
	if out.Request, err = r.bodyObject(m.Request.Ref); err != nil {
		return nil, fmt.Errorf("request: %w", err)
	}
	if out.Response, err = r.bodyObject(m.Response.Ref); err != nil {
		return nil, fmt.Errorf("response: %w", err)
	}
	out.Operation = operationStyle(r.api.Objects[out.Response])
	return out, nil
}

// bodyObject returns the object for a request or response. A body that is no
// structure becomes an open object without fields.
func (r *reader) bodyObject(name string) (string, error) {
	if name == "" || r.api.Objects[name] != nil {
		return name, nil
	}
	if _, err := r.readRef(name); err != nil {
		return "", err
	}
	r.api.Objects[name] = &schema.Object{Name: name, Open: true}
	return name, nil
}

// flatPath spells out each {+x} from its pattern where the document has not.
func flatPath(m method) string {
	if m.FlatPath != "" {
		return m.FlatPath
	}
	path := m.Path
	for _, name := range slices.Sorted(maps.Keys(m.Parameters)) {
		pattern := strings.NewReplacer("[^/]+", "*", "[^/]*", "*").Replace(strings.Trim(m.Parameters[name].Pattern, "^$"))
		if !strings.Contains(path, "{+"+name+"}") || !strings.Contains(pattern, "/") || strings.ContainsAny(pattern, `()[]|.+?\`) {
			continue
		}
		segments := strings.Split(pattern, "/")
		for i := 1; i < len(segments); i++ {
			if segments[i] == "*" {
				segments[i] = "{" + segments[i-1] + "Id}"
			}
		}
		path = strings.Replace(path, "{+"+name+"}", strings.Join(segments, "/"), 1)
	}
	return path
}

// operationStyle recognises an operation by its shape.
func operationStyle(o *schema.Object) schema.OperationStyle {
	if o == nil || !strings.HasSuffix(o.Name, "Operation") {
		return ""
	}
	status := o.Fields.Find("status")
	switch {
	case o.Fields.Find("done") != nil && o.Fields.Find("name") != nil:
		return schema.LongRunning
	case status == nil || status.Type.Kind != schema.String:
		return ""
	case slices.Contains(status.Type.Enum, "ABORTING"):
		return schema.Container
	case o.Fields.Find("selfLink") != nil:
		return schema.Compute
	case slices.Contains(status.Type.Enum, "done"), slices.Contains(status.Type.Enum, "DONE"):
		return schema.DNS
	}
	return ""
}
