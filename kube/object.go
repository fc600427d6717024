package kube

import (
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/value"
)

// Object is one object of a manifest, as [ManifestsArgs.Transform] gets it.
type Object struct {
	// Content is the whole object, made of map[string]any, []any, string, bool, int64
	// and float64. What is put in it may be anything that [purlin.Any] takes.
	Content map[string]any
	// Source is the object's file and line.
	Source string
	// Skip leaves the object out, as if it were not in the manifest.
	Skip bool
	// Options apply to this object alone, after those of the Manifests.
	Options []purlin.Option
}

// Kind returns the object's kind, such as "Deployment".
func (o *Object) Kind() string { return o.text("kind") }

// Name returns metadata.name. It is empty if that has been set to an Output.
func (o *Object) Name() string { return o.text("metadata.name") }

// Namespace returns metadata.namespace. It is empty if there is none, or it is an Output.
func (o *Object) Namespace() string { return o.text("metadata.namespace") }

func (o *Object) text(path string) string {
	text, _ := sdk.Literal(o.Get(path))
	return text
}

// Get returns the value at a path, such as spec.containers[0].image, or nil if there is none.
func (o *Object) Get(path string) any {
	steps, err := sdk.ExactPath(path)
	if err != nil {
		return nil
	}
	var node any = o.Content
	for _, step := range steps {
		node = child(node, step)
	}
	return node
}

func child(node any, step value.Step) any {
	if key, ok := step.Key(); ok {
		fields, _ := node.(map[string]any)
		return fields[key]
	}
	index, _ := step.Index()
	if items, _ := node.([]any); index < len(items) {
		return items[index]
	}
	return nil
}

// Set puts a value, which may be an Input, at a path, and makes the maps on the way. Nil
// removes the field or element, and an index one past a list's end appends.
func (o *Object) Set(path string, v any) error {
	steps, err := sdk.ExactPath(path)
	if err != nil || v == nil && o.Get(path) == nil {
		return err
	}
	content, err := set(o.Content, steps, 0, v)
	if err != nil {
		return fmt.Errorf("setting %s: %w", path, err)
	}
	o.Content, _ = content.(map[string]any)
	return nil
}

// set returns node, which lies depth steps down path, with leaf at the path's end.
func set(node any, path value.Path, depth int, leaf any) (any, error) {
	if depth == len(path) {
		return leaf, nil
	}
	below, err := set(child(node, path[depth]), path, depth+1, leaf)
	if err != nil {
		return nil, err
	}
	if key, ok := path[depth].Key(); ok {
		fields, isMap := node.(map[string]any)
		if !isMap && node != nil {
			return nil, fmt.Errorf("%s is not a map[string]any", path[:depth])
		}
		if fields == nil {
			fields = map[string]any{}
		}
		fields[key] = below
		if below == nil {
			delete(fields, key)
		}
		return fields, nil
	}
	index, _ := path[depth].Index()
	switch items, isList := node.([]any); {
	case !isList && node != nil:
		return nil, fmt.Errorf("%s is not a []any", path[:depth])
	case index > len(items):
		return nil, fmt.Errorf("%s has only %d elements", path[:depth], len(items))
	case index == len(items):
		return append(items, below), nil
	case below == nil:
		return slices.Delete(items, index, index+1), nil
	default:
		items[index] = below
		return items, nil
	}
}
