package kubernetes

import (
	"context"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// Invoke implements dialect.Dialect.
func (translator) Invoke(ctx context.Context, call dialect.Invocation) (value.Object, error) {
	switch call.Token {
	case "kubernetes:yaml:decode":
		return decode(call)
	case "kubernetes:helm:template":
		return template(call)
	case "kubernetes:kustomize:directory":
		objects, err := build(ctx, call.Site.Dir, call.Args["directory"].Text())
		return reply(objects, call.Site), err
	}
	return nil, &diag.Error{Cause: fmt.Errorf("%s is not supported", call.Token), Next: "remove the call, or update Purlin"}
}

// follow has an object's secrets found again in what the program declares. A Secret's data is marked when it is checked.
func follow(object value.Object, site dialect.Site) {
	if object["kind"].Text() == "Secret" {
		site.Follow(object["metadata"])
	} else {
		site.Follow(object.Value())
	}
}

// reply hands objects to an SDK, which fails on a secret among them.
func reply(objects []value.Object, site dialect.Site) value.Object {
	items := make([]value.Value, len(objects))
	for i, object := range objects {
		site.Conceal(object.Value())
		follow(object, site)
		items[i] = object.Value().Reveal()
	}
	return value.Object{"result": value.List(items...)}
}

func decode(call dialect.Invocation) (value.Object, error) {
	text, namespace := call.Args["text"], call.Args["defaultNamespace"]
	if text.IsUnknown() {
		return value.Object{"result": text}, nil
	}
	objects, err := manifest.Parse("the manifest", []byte(text.Text()))
	if err != nil {
		return nil, err
	}
	items := make([]value.Value, len(objects))
	for i, object := range objects {
		// The SDKs fail on a secret in this reply. A Secret's data is marked again when it is checked.
		items[i] = object.Fields.Value().Reveal()
		follow(call.Site.Remark(items[i].Fields()), call.Site) // the SDK may have sent the text with no mark
		if !namespace.IsZero() && items[i].Get("metadata", "namespace").IsZero() && namespaced(object.Fields, objects) {
			items[i] = items[i].With(value.Keys("metadata", "namespace"), namespace)
		}
	}
	return value.Object{"result": value.List(items...).SecretIf(text.IsSecret())}, nil
}

// namespaced goes by the built-in kinds and the manifest's own CRDs. Most other kinds
// have namespaces, and the provider ignores one on those that do not.
func namespaced(object value.Object, all []manifest.Object) bool {
	module, name := object["apiVersion"].Text(), object["kind"].Text()
	if !strings.Contains(module, "/") {
		module = "core/" + module
	}
	if _, builtin, err := catalog.Source().Resource(schema.Kubernetes + ":" + module + ":" + name); err == nil {
		return builtin.Kube.Namespaced
	}
	for _, other := range all {
		spec := other.Fields["spec"]
		if spec.Get("names", "kind").Text() == name && strings.HasPrefix(module, spec.Get("group").Text()+"/") {
			return spec.Get("scope").Text() != "Cluster"
		}
	}
	return true
}
