package kubernetes

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// markedPaths returns the paths of the secret texts in an object, less those that say which object it is.
func markedPaths(object value.Value) (paths []value.Path) {
	eachText(nil, object, func(path value.Path, text value.Value) {
		if text.IsSecret() && !identifies(path) {
			paths = append(paths, path)
		}
	})
	return paths
}

func identifies(path value.Path) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata.name", "metadata.namespace"}, path.String())
}

// eachText visits the strings in a tree. Each is secret if anything around it is.
func eachText(at value.Path, v value.Value, visit func(value.Path, value.Value)) {
	if v.Kind() == value.KindString {
		visit(at, v)
	}
	for i, item := range v.Items() {
		eachText(at.Append(value.Index(i)), item.SecretIf(v.IsSecret()), visit)
	}
	for _, key := range v.Fields().Keys() {
		eachText(at.Append(value.Key(key)), v.Get(key).SecretIf(v.IsSecret()), visit)
	}
}

// secretInputs returns where a typed resource's sensitive attributes are in its native type.
func secretInputs(token string, attributes value.Object) (paths []value.Path) {
	if !attributes.Value().HasSecret() {
		return nil
	}
	api, resource, err := catalog.Source().Resource(token)
	if err != nil {
		return nil // the adoption reports an unknown type
	}
	eachText(nil, attributes.Value(), func(attribute value.Path, text value.Value) {
		if !text.IsSecret() || text.Text() == "" {
			return
		}
		if path := nativePath(shape.Of(api, resource), attribute); len(path) > 0 && !identifies(path) {
			paths = append(paths, path)
		}
	})
	return paths
}

// nativePath translates spec[0].container[1].env[0].value to spec.containers[1].env[0].value. It is nil if there is no such field.
func nativePath(s shape.Shape, attribute value.Path) (path value.Path) {
	for _, step := range attribute {
		key, isKey := step.Key()
		switch {
		case !isKey && s.Kind != schema.List: // a block
			continue
		case s.Kind == schema.Struct:
			i := slices.IndexFunc(s.Object().Fields, func(f schema.Field) bool { return isNamed(f.Name, key) })
			if i < 0 {
				return nil
			}
			step = value.Key(s.Object().Fields[i].Name)
		}
		path, s = path.Append(step), s.Child(step)
	}
	return path
}

// isNamed reports whether an attribute stands for a field. A repeated block has the singular of its list's name.
func isNamed(field, attribute string) bool {
	field, attribute = strings.ToLower(field), strings.ReplaceAll(attribute, "_", "")
	return field == attribute || field == attribute+"s" || field == attribute+"es"
}
