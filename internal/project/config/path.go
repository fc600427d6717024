package config

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// WithAt returns the settings with a leaf at a path, whose first step is a key. Null removes what is
// there, and the later items of a list move up. It never overwrites a value of another shape on the way.
func WithAt(settings value.Object, path value.Path, leaf value.Value) (value.Object, error) {
	refuse := func(next, format string, args ...any) (value.Object, error) {
		return nil, &diag.Error{Field: path.String(), Cause: fmt.Errorf(format, args...), Next: next}
	}
	if leaf.IsNull() && settings.At(path).IsNull() {
		return refuse("`purlin config list` shows the settings", "the stack's file has nothing there")
	}
	for i, step := range path {
		holder := settings.At(path[:i])
		index, isIndex := step.Index()
		switch {
		case step == value.Any():
			return refuse(`write ["*"] for a key of that name`, "a path must name one place")
		case isIndex && !holder.IsNull() && holder.Kind() != value.KindList:
			return refuse("remove it first with `purlin config rm --path`", "%s is not a list", path[:i])
		case !isIndex && !holder.IsNull() && holder.Kind() != value.KindObject:
			return refuse("remove it first with `purlin config rm --path`", "%s is not an object", path[:i])
		case isIndex && index > len(holder.Items()):
			return refuse(fmt.Sprintf("the next item is [%d]", len(holder.Items())), "this would leave a gap in the list %s", path[:i])
		}
	}
	above := path[:len(path)-1]
	if index, isIndex := path[len(above)].Index(); isIndex && leaf.IsNull() {
		return settings.With(above, value.List(slices.Delete(slices.Clone(settings.At(above).Items()), index, index+1)...)), nil
	}
	return settings.With(path, leaf), nil
}

// PutAt does to a YAML node what WithAt has allowed, and keeps the comments. A nil leaf removes.
// It does not follow aliases or merges, so the caller must check that the file reads back as meant.
func PutAt(node *yaml.Node, path value.Path, leaf *yaml.Node) {
	key, _ := path[0].Key()
	index, isIndex := path[0].Index()
	kind := yaml.MappingNode
	if isIndex {
		kind = yaml.SequenceNode
	}
	if node.Kind != kind || len(node.Content) == 0 {
		*node = yaml.Node{Kind: kind, HeadComment: node.HeadComment, LineComment: node.LineComment, FootComment: node.FootComment}
	}
	var child *yaml.Node
	if !isIndex {
		child = entry(node, key)
	} else if index < len(node.Content) {
		child = node.Content[index]
	}
	if len(path) > 1 {
		if child != nil {
			PutAt(child, path[1:], leaf)
			return
		}
		added := new(yaml.Node)
		PutAt(added, path[1:], leaf)
		leaf = added
	}
	if isIndex {
		putItem(node, index, leaf)
	} else {
		put(node, key, leaf)
	}
}

func putItem(list *yaml.Node, index int, item *yaml.Node) {
	switch exists := index < len(list.Content); {
	case exists && item == nil:
		list.Content = slices.Delete(list.Content, index, index+1)
	case exists:
		old := list.Content[index]
		item.HeadComment, item.LineComment, item.FootComment = old.HeadComment, old.LineComment, old.FootComment
		list.Content[index] = item
	case item != nil:
		list.Content = append(list.Content, item)
	}
}

// SetAt is Set for a place inside a setting.
func (f *File) SetAt(path value.Path, leaf value.Value) error {
	values, err := WithAt(f.Values, path, leaf)
	if err != nil {
		return err
	}
	key := path.Top()
	if settings := entry(f.root(), "config"); len(path) > 1 && settings != nil && entry(settings, key) != nil {
		f.Values = values
		PutAt(entry(settings, key), path[1:], toNode(leaf))
		return nil
	}
	f.Set(key, values[key])
	return nil
}
