package main

import (
	pb "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type (
	attributes = []*pb.SchemaAttribute
	blocks     = []*pb.SchemaNestedBlock
)

var text, number, boolean = tftypes.String, tftypes.Number, tftypes.Bool

// defaults are the values of the optional and computed attributes. Other computed ones are unknown until the apply.
var defaults = object{"enabled": true, "role": "reader", "protocol": "tcp"}

var settings = &pb.Schema{Block: &pb.SchemaBlock{
	Attributes: attributes{
		{Name: "dir", Type: text, Required: true, Description: "The folder that holds the objects."},
		{Name: "token", Type: text, Optional: true, Sensitive: true},
		{Name: "delay_ms", Type: number, Optional: true, Description: "How long a create takes after its object is made."},
	},
	BlockTypes: blocks{block("retry", pb.SchemaNestedBlockNestingModeList, 1, optional("attempts", number))},
}}

var resources = map[string]*pb.Schema{
	// The server chooses the id, and names need not be unique. It is imported by id.
	"lab_thing": thing(),
	// The id is the name, so a second create fails. It is imported by id or by identity.
	"lab_note": {Block: &pb.SchemaBlock{Attributes: attributes{computed("id", text), required("name", text), optional("text", text)}}},
	// The server chooses the id, and it cannot be imported.
	"lab_ticket": {Block: &pb.SchemaBlock{Attributes: attributes{computed("id", text), required("name", text), optional("text", text)}}},
}

var noteIdentity = &pb.ResourceIdentitySchema{
	IdentityAttributes: []*pb.ResourceIdentitySchemaAttribute{{Name: "name", Type: text, RequiredForImport: true}},
}

var dataSources = map[string]*pb.Schema{
	// It finds any object by name.
	"lab_thing": {Block: &pb.SchemaBlock{Attributes: attributes{
		required("name", text), computed("id", text), computed("size", number), computed("tags", tftypes.Map{ElementType: text}),
		{Name: "token", Type: text, Computed: true, Sensitive: true},
	}}},
}

// thing has schema version 0 in lab 1.0.0, where revision is a string such as "r3", and version 1 since, where it is 3.
func thing() *pb.Schema {
	schemaVersion, revision := int64(1), number
	if version == oldVersion {
		schemaVersion, revision = 0, text
	}
	pin := &pb.SchemaAttribute{Name: "pin", Type: text, Optional: true, Sensitive: true}
	return &pb.Schema{Version: schemaVersion, Block: &pb.SchemaBlock{
		Description: "A thing with one of everything.",
		Attributes: attributes{
			computed("id", text),
			computed("revision", revision), // every update changes it
			{Name: "name", Type: text, Required: true, Description: "A change replaces the thing."},
			{Name: "size", Type: number, Optional: true, Description: "It must not be negative."},
			{Name: "color", Type: text, Optional: true, Deprecated: true},
			{Name: "password", Type: text, Optional: true, Sensitive: true},
			{Name: "token", Type: text, Computed: true, Sensitive: true},
			{Name: "secret_wo", Type: text, Optional: true, Sensitive: true, WriteOnly: true},
			optional("secret_wo_version", number),
			defaulted("enabled", boolean),
			optional("tags", tftypes.Map{ElementType: text}),
			optional("zones", tftypes.Set{ElementType: text}),
			optional("ports", tftypes.List{ElementType: number}),
			optional("payload", tftypes.DynamicPseudoType),
			nested("owner", pb.SchemaObjectNestingModeSingle, required("email", text), pin, computed("uid", text)),
			nested("routes", pb.SchemaObjectNestingModeList, required("path", text), defaulted("protocol", text)),
			nested("peers", pb.SchemaObjectNestingModeSet, required("host", text), defaulted("protocol", text)),
			nested("limits", pb.SchemaObjectNestingModeMap, required("max", number)),
		},
		BlockTypes: blocks{
			block("network", pb.SchemaNestedBlockNestingModeList, 1, required("cidr", text), optional("mtu", number)), // a new cidr replaces
			block("rule", pb.SchemaNestedBlockNestingModeList, 0, required("port", number), defaulted("protocol", text), computed("uid", text)),
			block("member", pb.SchemaNestedBlockNestingModeSet, 0, required("user", text), defaulted("role", text), pin),
			block("volume", pb.SchemaNestedBlockNestingModeMap, 0, required("gigabytes", number)),
			block("logging", pb.SchemaNestedBlockNestingModeSingle, 0, optional("level", text)),
			block("policy", pb.SchemaNestedBlockNestingModeGroup, 0, optional("mode", text)),
			// A create that delay_ms makes take longer fails, with partial state.
			block("timeouts", pb.SchemaNestedBlockNestingModeSingle, 0, optional("create", text)),
		},
	}}
}

func required(name string, t tftypes.Type) *pb.SchemaAttribute {
	return &pb.SchemaAttribute{Name: name, Type: t, Required: true}
}

func optional(name string, t tftypes.Type) *pb.SchemaAttribute {
	return &pb.SchemaAttribute{Name: name, Type: t, Optional: true}
}

func computed(name string, t tftypes.Type) *pb.SchemaAttribute {
	return &pb.SchemaAttribute{Name: name, Type: t, Computed: true}
}

func defaulted(name string, t tftypes.Type) *pb.SchemaAttribute {
	return &pb.SchemaAttribute{Name: name, Type: t, Optional: true, Computed: true}
}

func nested(name string, nesting pb.SchemaObjectNestingMode, content ...*pb.SchemaAttribute) *pb.SchemaAttribute {
	return &pb.SchemaAttribute{Name: name, Optional: true, NestedType: &pb.SchemaObject{Nesting: nesting, Attributes: content}}
}

func block(name string, nesting pb.SchemaNestedBlockNestingMode, most int64, content ...*pb.SchemaAttribute) *pb.SchemaNestedBlock {
	return &pb.SchemaNestedBlock{TypeName: name, Nesting: nesting, MaxItems: most, Block: &pb.SchemaBlock{Attributes: content}}
}
