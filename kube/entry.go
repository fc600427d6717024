package kube

import (
	"cmp"
	"strings"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/order"
)

// entry is an object on its way to being a resource.
type entry struct {
	*Object
	group, version, kind string
	// These are as the Transform left them, or as written where it set an Output.
	namespace, name string
	// home is the namespace that the object will be in, if that is known yet.
	home string

	declared *sdk.Resource
}

// newEntry passes a document through the Transform. The entry is nil if that skips it.
func newEntry(component *sdk.Resource, document sdk.Document, args *ManifestsArgs) (*entry, error) {
	o := &Object{Content: document.Content, Source: document.Source}
	e := &entry{Object: o, namespace: o.Namespace(), name: o.Name()}
	if args.Transform != nil {
		if err := component.Transform(document, func() error { return args.Transform(o) }); err != nil || o.Skip {
			return nil, err
		}
	}
	if cause := e.identify(); cause != "" {
		return nil, component.Fail(document.Source, cause, "correct the object, or the Transform")
	}
	if err := e.place(args.Namespace); err != nil {
		return nil, component.Fail(document.Source, err.Error(), "correct the Transform")
	}
	for _, key := range []string{"data", "stringData"} {
		if data := o.Content[key]; data != nil && e.token() == secretToken {
			o.Content[key] = sdk.Secret(data)
		}
	}
	return e, nil
}

// identify settles the type and the name, or says why it cannot.
func (e *entry) identify() (cause string) {
	apiVersion := e.text("apiVersion")
	group, version, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group, version = "core", apiVersion
	}
	e.group, e.version, e.kind, e.name = group, version, e.Kind(), cmp.Or(e.Name(), e.name)
	switch name, isLiteral := sdk.Literal(e.Get("metadata.name")); {
	case !isWord(group) || !isWord(version):
		return "the apiVersion is not plain text of the form GROUP/VERSION or v1"
	case !isWord(e.kind):
		return "the kind is not one word of plain text"
	case e.Get("metadata.name") == nil, isLiteral && name == "":
		return "the object has no metadata.name"
	}
	return ""
}

func isWord(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

// place gives the object the default namespace if it names none. The provider drops
// that again from a kind without namespaces.
func (e *entry) place(fallback purlin.Input[string]) error {
	given := e.Get("metadata.namespace")
	text, isLiteral := sdk.Literal(given)
	if given != nil && !isLiteral {
		return nil
	}
	e.namespace, e.home = text, text
	if text != "" || fallback == nil || e.ordered().IsGround() {
		return nil
	}
	e.home, _ = sdk.Literal(fallback)
	return e.Set("metadata.namespace", fallback)
}

func (e *entry) ordered() order.Object {
	return order.Object{Group: e.group, Kind: e.kind, Home: e.home, Content: e.Content}
}

func (e *entry) token() string { return "kubernetes:" + e.group + "/" + e.version + ":" + e.kind }

// groupKind is the same for every version of a kind.
func (e *entry) groupKind() string { return e.kind + "." + e.group }

// id is NAMESPACE/NAME, or NAME for an object that names no namespace.
func (e *entry) id() string { return strings.TrimPrefix(e.namespace+"/"+e.name, "/") }
