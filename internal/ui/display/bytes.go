package display

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// surelyBytes is the length from which base64 is taken for bytes though no schema says so, as in a custom resource.
const surelyBytes = 256

// bytesAt reports whether the values at a path in a resource of a type are bytes. Any may be null, unknown or secret.
func bytesAt(token string, path value.Path, values ...value.Value) bool {
	found, long := false, false
	for _, v := range values {
		if !isText(v) {
			continue
		}
		if _, err := base64.StdEncoding.DecodeString(v.Text()); err != nil || isLongText(v) {
			return false
		}
		isHex := strings.Trim(v.Text(), "0123456789abcdefABCDEF") == ""
		found, long = true, long || len(v.Text()) >= surelyBytes && !isHex
	}
	return long || found && declaredBytes(token, path)
}

// declaredBytes asks the schema of a built-in Kubernetes kind. Google's are too slow to load for this.
func declaredBytes(token string, path value.Path) bool {
	if !strings.HasPrefix(token, schema.Kubernetes+":") || !catalog.Has(token) {
		return false
	}
	api, resource, err := catalog.Source().Resource(token)
	if err != nil {
		return false
	}
	t := schema.Type{Kind: schema.Struct, Ref: resource.Object}
	for _, step := range path {
		key, _ := step.Key()
		object := api.Objects[t.Ref]
		switch {
		case t.Elem != nil:
			t = *t.Elem
		case object != nil && object.Fields.Find(key) != nil:
			t = object.Fields.Find(key).Type
		default:
			return false
		}
	}
	return t.Kind == schema.Bytes
}

// showBytes gives the size, and the start of the digest that sha256sum prints for them.
func showBytes(v value.Value) string {
	if !isText(v) {
		return show(v)
	}
	data, _ := base64.StdEncoding.DecodeString(v.Text()) // bytesAt has tried it
	sum := sha256.Sum256(data)
	return fmt.Sprintf("(%d bytes, sha256:%x)", len(data), sum[:6])
}
