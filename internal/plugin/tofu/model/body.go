// Package model holds the rules for hosting an OpenTofu provider: how its values map to property trees,
// what a record keeps, what a plugin is asked to plan, and what its answers mean. It does no I/O.
package model

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/value"
)

// Body describes an object: a resource, a block, or an element of a nested attribute.
type Body struct {
	Fields []*Field // by name
	Type   cty.Type
}

// Field is an attribute or a block, which most rules treat alike.
type Field struct {
	Name string
	Type cty.Type

	Required, Optional, Computed bool
	Sensitive, WriteOnly         bool

	// Body describes the objects of a block or a nested attribute. It is nil for a plain attribute.
	Body               *Body
	Nesting            protocol.Nesting
	IsBlock            bool
	MinItems, MaxItems int
}

// NewBody returns the body that a schema's block describes.
func NewBody(block *protocol.Block) *Body { return bodies{}.of(block) }

// bodies shares the identical blocks of one type, of which there may be thousands.
type bodies map[*protocol.Block]*Body

func (made bodies) of(block *protocol.Block) *Body {
	if b := made[block]; b != nil {
		return b
	}
	b := &Body{Type: block.Type()}
	for name, a := range block.Attributes {
		f := &Field{Name: name, Type: a.ValueType(), Required: a.Required, Optional: a.Optional, Computed: a.Computed,
			Sensitive: a.Sensitive, WriteOnly: a.WriteOnly}
		if a.Nested != nil {
			f.Body, f.Nesting = made.of(a.Nested.Block), a.Nested.Nesting
		}
		b.Fields = append(b.Fields, f)
	}
	for name, nested := range block.Blocks {
		b.Fields = append(b.Fields, &Field{Name: name, Type: nested.BlockType(), Optional: true, IsBlock: true,
			Body: made.of(nested.Block), Nesting: nested.Nesting, MinItems: int(nested.MinItems), MaxItems: int(nested.MaxItems)})
	}
	slices.SortFunc(b.Fields, func(x, y *Field) int { return strings.Compare(x.Name, y.Name) })
	made[block] = b
	return b
}

// Field returns the field with a name, or nil.
func (b *Body) Field(name string) *Field {
	i, found := slices.BinarySearchFunc(b.Fields, name, func(f *Field, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return b.Fields[i]
}

func (f *Field) configurable() bool { return f.Required || f.Optional }

// isOne reports whether the field is a list or a set of at most one block, which a tree holds as an object.
func (f *Field) isOne() bool {
	return f.IsBlock && f.MaxItems == 1 && (f.Nesting == protocol.NestingList || f.Nesting == protocol.NestingSet)
}

// isCollection reports whether a tree holds the field's nested objects in a list or a map.
func (f *Field) isCollection() bool {
	isSingle := f.Nesting == protocol.NestingSingle || f.Nesting == protocol.NestingGroup
	return f.Body != nil && !isSingle && !f.isOne()
}

// Path returns where a tree holds what a plugin's path names. A path into a set ends at the set.
func (b *Body) Path(path cty.Path) value.Path {
	var steps value.Path
	var last *Field
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			steps, last = append(steps, value.Key(step.Name)), nil
			if b != nil {
				last = b.Field(step.Name)
			}
			if b = nil; last != nil {
				b = last.Body
			}
		case cty.IndexStep:
			switch key := step.Key; {
			case last != nil && last.isOne():
			case last != nil && last.Type.IsSetType():
				return steps
			case key.Type() == cty.String:
				steps = append(steps, value.Key(key.AsString()))
			case key.Type() == cty.Number:
				index, _ := key.AsBigFloat().Int64()
				steps = append(steps, value.Index(int(index)))
			}
			last = nil
		}
	}
	return steps
}
