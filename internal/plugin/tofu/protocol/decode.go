package protocol

import (
	"github.com/zclconf/go-cty/cty"
)

// maxDepth stops a reply that nests without end from exhausting the stack. AWS's deepest type has about 20 levels.
const maxDepth = 200

// schemaDecoder decodes one schema. It decodes equal bytes once, since some types repeat a few blocks thousands of times.
type schemaDecoder struct {
	reader
	dialect dialect
	blocks  map[string]*Block
	types   map[string]cty.Type
}

func decodeSchema(protocol int, name string, data, identity []byte) (*Schema, error) {
	d := &schemaDecoder{dialect: dialects[protocol], blocks: map[string]*Block{}, types: map[string]cty.Type{}}
	f := d.split(data)
	schema := &Schema{Name: name, Version: f.integer(1), Block: d.block(f.bytes(2), 0)}
	if identity != nil {
		schema.Identity = d.identity(d.split(identity))
	}
	return schema, d.err
}

func (d *schemaDecoder) block(data []byte, depth int) *Block {
	if block, found := d.blocks[string(data)]; found {
		return block
	}
	f := d.split(data)
	block := &Block{
		Attributes: d.attributes(f.repeated(2), depth),
		Docs:       Docs{Description: f.text(4), Markdown: f.flag(5), Deprecated: f.flag(6), DeprecationMessage: f.text(7)},
	}
	for _, data := range f.repeated(3) {
		if d.err != nil {
			break
		}
		f := d.split(data)
		name := f.text(1)
		d.checkName(name, block.Attributes[name] != nil || block.Blocks[name] != nil)
		if block.Blocks == nil {
			block.Blocks = map[string]*Nested{}
		}
		block.Blocks[name] = d.nested(f, NestingGroup, d.block(f.bytes(2), depth+1))
	}
	d.blocks[string(data)] = block
	return block
}

func (d *schemaDecoder) nested(f fields, last Nesting, block *Block) *Nested {
	nesting := Nesting(f.integer(3))
	if nesting < NestingSingle || nesting > last {
		d.fail("there is no nesting mode %d", nesting)
	}
	return &Nested{Nesting: nesting, MinItems: f.integer(4), MaxItems: f.integer(5), Block: block}
}

func (d *schemaDecoder) attributes(list [][]byte, depth int) map[string]*Attribute {
	if depth > maxDepth {
		d.fail("it nests more than %d levels deep", maxDepth)
	}
	if d.err != nil || len(list) == 0 {
		return nil
	}
	attributes := make(map[string]*Attribute, len(list))
	for _, data := range list {
		f := d.split(data)
		name := f.text(1)
		d.checkName(name, attributes[name] != nil)
		attribute := &Attribute{
			Required: f.flag(4), Optional: f.flag(5), Computed: f.flag(6), Sensitive: f.flag(7), WriteOnly: f.flag(d.dialect.writeOnly),
			Docs: Docs{Description: f.text(3), Markdown: f.flag(8), Deprecated: f.flag(9), DeprecationMessage: f.text(d.dialect.deprecation)},
		}
		if f.bytes(d.dialect.nestedType) != nil {
			object := f.message(d.dialect.nestedType)
			attribute.Nested = d.nested(object, NestingMap, &Block{Attributes: d.attributes(object.repeated(1), depth+1)})
		} else {
			attribute.Type = d.valueType(name, f.bytes(2))
		}
		attributes[name] = attribute
	}
	return attributes
}

func (d *schemaDecoder) checkName(name string, taken bool) {
	if name == "" {
		d.fail("an attribute or block has no name")
	}
	if taken {
		d.fail("%q is declared twice", name)
	}
}

func (d *schemaDecoder) valueType(name string, data []byte) cty.Type {
	parsed, found := d.types[string(data)]
	if found {
		return parsed
	}
	if err := guarded(func() error { return parsed.UnmarshalJSON(data) }); err != nil || parsed == cty.NilType {
		d.fail("%q has no valid type", name)
		return cty.DynamicPseudoType
	}
	// Optional attributes belong to constraints, and cty refuses them in the type of a value.
	parsed = parsed.WithoutOptionalAttributesDeep()
	d.types[string(data)] = parsed
	return parsed
}

func (d *schemaDecoder) identity(f fields) *Identity {
	identity := &Identity{Version: f.integer(1), Attributes: map[string]*IdentityAttribute{}}
	for _, data := range f.repeated(2) {
		f := d.split(data)
		name := f.text(1)
		d.checkName(name, identity.Attributes[name] != nil)
		identity.Attributes[name] = &IdentityAttribute{
			Type: d.valueType(name, f.bytes(2)), RequiredForImport: f.flag(3), OptionalForImport: f.flag(4), Description: f.text(5),
		}
	}
	return identity
}
