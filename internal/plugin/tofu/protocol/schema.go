package protocol

import (
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// Schema describes a resource type, a data source or a provider's settings. It can be stored as JSON.
type Schema struct {
	Name     string    `json:"name,omitempty"` // the provider's own, such as tls_private_key; empty for settings
	Version  int64     `json:"version,omitempty"`
	Block    *Block    `json:"block"`
	Identity *Identity `json:"identity,omitempty"` // nil if the type has none
}

// Block is the content of an object. Identical blocks of one decoded Schema are one pointer, so none may be changed.
type Block struct {
	Attributes map[string]*Attribute `json:"attributes,omitempty"`
	Blocks     map[string]*Nested    `json:"blocks,omitempty"`
	Docs

	once    sync.Once
	implied cty.Type
}

// Docs is what a provider says about a block or an attribute.
type Docs struct {
	Description        string `json:"description,omitempty"`
	Markdown           bool   `json:"markdown,omitempty"`
	Deprecated         bool   `json:"deprecated,omitempty"`
	DeprecationMessage string `json:"deprecationMessage,omitempty"`
}

// Attribute has either a Type or, in protocol 6, Nested attributes.
type Attribute struct {
	Type      cty.Type `json:"type,omitzero"`
	Nested    *Nested  `json:"nested,omitempty"` // its Block has attributes only
	Required  bool     `json:"required,omitempty"`
	Optional  bool     `json:"optional,omitempty"`
	Computed  bool     `json:"computed,omitempty"`
	Sensitive bool     `json:"sensitive,omitempty"`
	WriteOnly bool     `json:"writeOnly,omitempty"`
	Docs
}

// Nested is a block within a block, or the objects within an attribute.
type Nested struct {
	Nesting  Nesting `json:"nesting"`
	MinItems int64   `json:"minItems,omitempty"`
	MaxItems int64   `json:"maxItems,omitempty"` // 0 is no limit
	Block    *Block  `json:"block"`
}

// Nesting says how nested objects are collected. The numbers are the protocol's.
type Nesting int

const (
	NestingSingle Nesting = iota + 1 // one object, or null
	NestingList
	NestingSet
	NestingMap
	NestingGroup // one object that is never null: when it is left out, its attributes are
)

// Identity describes the values that name an object for good. It has a version of its own.
type Identity struct {
	Version    int64                         `json:"version,omitempty"`
	Attributes map[string]*IdentityAttribute `json:"attributes"`
}

// IdentityAttribute is one part of an identity.
type IdentityAttribute struct {
	Type              cty.Type `json:"type"`
	RequiredForImport bool     `json:"requiredForImport,omitempty"`
	OptionalForImport bool     `json:"optionalForImport,omitempty"`
	Description       string   `json:"description,omitempty"`
}

// Capabilities are the optional parts of the protocol that a provider declares.
type Capabilities struct {
	PlanDestroy    bool `json:"planDestroy,omitempty"`    // a delete must be planned too
	SchemaOptional bool `json:"schemaOptional,omitempty"` // it works without having been asked for its schema
}

// Type returns the object type of the block's values.
func (b *Block) Type() cty.Type {
	b.once.Do(func() {
		types := make(map[string]cty.Type, len(b.Attributes)+len(b.Blocks))
		for name, attribute := range b.Attributes {
			types[name] = attribute.ValueType()
		}
		for name, nested := range b.Blocks {
			types[name] = nested.BlockType()
		}
		b.implied = cty.Object(types)
	})
	return b.implied
}

// ValueType returns the type of the attribute's values, whichever way it was declared.
func (a *Attribute) ValueType() cty.Type {
	if a.Nested != nil {
		return a.Nested.collection()
	}
	return a.Type
}

// BlockType returns the type of a nested block's value. If the elements of a list or a map can differ
// in type, the value is a tuple or an object, and its type travels with it.
func (n *Nested) BlockType() cty.Type {
	if n.Nesting == NestingList || n.Nesting == NestingMap {
		if n.Block.Type().HasDynamicTypes() {
			return cty.DynamicPseudoType
		}
	}
	return n.collection()
}

func (n *Nested) collection() cty.Type {
	switch element := n.Block.Type(); n.Nesting {
	case NestingList:
		return cty.List(element)
	case NestingSet:
		return cty.Set(element)
	case NestingMap:
		return cty.Map(element)
	default:
		return element
	}
}

// Type returns the object type of an identity's values.
func (i *Identity) Type() cty.Type {
	types := make(map[string]cty.Type, len(i.Attributes))
	for name, attribute := range i.Attributes {
		types[name] = attribute.Type
	}
	return cty.Object(types)
}
