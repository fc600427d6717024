package kubernetes

import (
	"context"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// Invoke implements dialect.Dialect.
func (translator) Invoke(_ context.Context, call dialect.Invocation) (value.Object, error) {
	if call.Token != "kubernetes:yaml:decode" {
		return nil, unsupported(call.Token, typeOf(call.Token, nil).group())
	}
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
