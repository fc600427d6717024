// Package manifest turns the text of Kubernetes manifests into objects, reading values
// as kubectl does, except that they stay as typed where the built-in schemas want text.
// An error names its line and quotes nothing from the text, since any line may be a
// Secret's. It does no I/O.
package manifest

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// MaxBytes is the limit on one manifest.
const MaxBytes = 256 << 20

// Object is one object of a manifest. It has an apiVersion, a kind and a name, lacks
// nulls and what only a server writes, and has a Secret's data marked secret.
type Object struct {
	Source string // name:line
	Fields value.Object
}

// Parse returns the objects in UTF-8 text, which is YAML documents or JSON values, with
// each list replaced by its items. Its error is a *diag.Error.
func Parse(name string, text []byte) ([]Object, error) {
	if len(text) > MaxBytes {
		return nil, &diag.Error{Source: name, Cause: fmt.Errorf("the manifest is over the limit of %d MiB", MaxBytes>>20), Next: "split it"}
	}
	p := &parser{name: name, aliasBudget: textfile.AliasAllowance + len(text), pool: pool{}}
	if err := p.eachDocument(bytes.TrimPrefix(text, []byte("\ufeff")), p.document); err != nil {
		return nil, err
	}
	return p.objects, nil
}

type parser struct {
	name        string
	objects     []Object
	aliasBudget int
	pool        pool
}

func (p *parser) source(line int) string { return p.name + ":" + strconv.Itoa(line) }

func (p *parser) fail(line int, cause, next string) error {
	return textfile.Problem(p.name, line, "", cause, next)
}

func (p *parser) document(root *yaml.Node) error {
	tree, err := p.tree(root, place{want: shape{Type: schema.Type{Kind: wholeObject}}})
	if err != nil || tree.IsNull() {
		return err
	}
	return p.collect(tree, root)
}

// collect adds an object, or the items of a list. The node serves only for lines.
func (p *parser) collect(tree value.Value, node *yaml.Node) error {
	if tree.Kind() != value.KindObject {
		return p.fail(node.Line, fmt.Sprintf("this is a %s, not a Kubernetes object", tree.Kind()),
			"write objects with apiVersion, kind and metadata, and --- between them")
	}
	itemKind, named := strings.CutSuffix(tree.Get("kind").Text(), "List")
	items := tree.Get("items")
	// A custom kind may end in List too, but its objects have names.
	if !named || itemKind != "" && !tree.Get("metadata", "name").IsNull() {
		return p.add(tree, node.Line)
	}
	if items.Kind() != value.KindList && (!items.IsNull() || itemKind != "" && member(node, "items") == nil) {
		return p.fail(node.Line, "the list has no items, or they are not a list", "give it items, or give the object a metadata.name")
	}
	for i, item := range items.Items() {
		if itemKind != "" && item.Kind() == value.KindObject && item.Get("kind").IsNull() && item.Get("apiVersion").IsNull() {
			item = item.With(value.Keys("kind"), value.String(itemKind)).With(value.Keys("apiVersion"), tree.Get("apiVersion"))
		}
		at := node
		if written := member(node, "items"); written != nil && written.Kind == yaml.SequenceNode {
			at = written.Content[i]
		}
		if item.IsNull() {
			continue
		}
		if err := p.collect(item, at); err != nil {
			return err
		}
	}
	return nil
}

func member(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func (p *parser) add(tree value.Value, line int) error {
	identifying := []value.Path{
		value.Keys("apiVersion"), value.Keys("kind"), value.Keys("metadata", "name"), value.Keys("metadata", "namespace"),
	}
	for _, path := range identifying {
		switch v := tree.At(path); {
		case !v.IsNull() && v.Kind() != value.KindString:
			return p.fail(line, fmt.Sprintf("%s is read as a %s, not a string", path, v.Kind()), "put it in quotes")
		case v.Text() == "" && path.String() != "metadata.namespace":
			return p.fail(line, "the object has no "+path.String(), "add it, or move the file away if it is not a manifest")
		}
	}
	p.objects = append(p.objects, Object{p.source(line), markSecrets(withoutServerFields(tree))})
	return nil
}

// withoutServerFields drops what `kubectl get` and generators leave in an object.
func withoutServerFields(tree value.Value) value.Value {
	paths := []value.Path{value.Keys("status"), value.Keys("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")}
	for _, key := range []string{"creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"} {
		paths = append(paths, value.Keys("metadata", key))
	}
	for _, path := range paths {
		tree = tree.With(path, value.Value{})
	}
	return tree
}

// markSecrets marks all of a Secret but its open fields, so that a misspelt or badly
// indented key hides its value too.
func markSecrets(tree value.Value) value.Object {
	fields := tree.Fields().Clone()
	if fields["kind"].Text() == "Secret" && fields["apiVersion"].Text() == "v1" {
		for key, v := range fields {
			fields[key] = v.SecretIf(!slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable"}, key))
		}
	}
	return fields
}
