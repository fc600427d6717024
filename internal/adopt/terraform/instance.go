// Package terraform adopts what a Terraform or OpenTofu state describes. It reads the state and says what exists;
// the packages below it know which resources have native types, and package adopt writes the program.
package terraform

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// State is a state file of version 4, less its data sources.
type State struct {
	// Instances are the current objects of the managed resources, in the file's order.
	Instances []*Instance
	// Deposed are old objects that a replacement has yet to delete.
	Deposed []*Instance
	// Outputs are those of the root module. A sensitive one is secret.
	Outputs value.Object
	// secrets holds the sensitive texts, those of data sources too.
	secrets []value.Value
	// data holds the dependencies of each data source, by its address without keys.
	data map[string][]string
}

// Instance is one object of a resource, such as module.net["eu"].google_compute_subnetwork.private[0].
type Instance struct {
	// Module is the way from the root module, which has none.
	Module []ModuleCall
	// Type and Name are the labels of the resource block.
	Type, Name string
	// Key is the number that count gave, the text that for_each gave, or null.
	Key      value.Value
	Provider Provider
	// Attributes are as the state has them, so a block is a list even if there can be only one.
	// Those that the state calls sensitive are secret.
	Attributes value.Object
	// Dependencies are addresses without keys, such as module.net.google_compute_network.main.
	Dependencies []string
	// Tainted is set if the object's create failed, or the user wants it replaced.
	Tainted bool
	// DeposedKey is set in State.Deposed only.
	DeposedKey string

	stored stored
}

// stored is what only the object's own provider can read.
type stored struct {
	schemaVersion, identityVersion int64
	attributes, identity           json.RawMessage
	private                        []byte
	// flat is set if the attributes are in the form of Terraform 0.11.
	flat bool
}

// ModuleCall is one instance of a module block.
type ModuleCall struct {
	Name string
	// Key is as for an Instance.
	Key value.Value
}

// Provider is one provider block.
type Provider struct {
	// Host, Namespace and Name are its source, such as registry.opentofu.org/hashicorp/google.
	Host, Namespace, Name string
	// Alias is empty for the default block. Module is the address of the module that holds the block, if not the root.
	Alias, Module string
}

// Source returns the address without its host, such as hashicorp/google.
func (p Provider) Source() string { return p.Namespace + "/" + p.Name }

// Text returns an attribute that is text, or "".
func (i *Instance) Text(attribute string) string { return i.Attributes[attribute].Text() }

// Address returns the instance's address as Terraform writes it.
func (i *Instance) Address() string {
	return moduleAddress(i.Module) + i.Type + "." + i.Name + keyText(i.Key)
}

// moduleAddress ends in a dot, unless it is the root's.
func moduleAddress(module []ModuleCall) string {
	var address strings.Builder
	for _, call := range module {
		address.WriteString("module." + call.Name + keyText(call.Key) + ".")
	}
	return address.String()
}

// Block returns the address without any keys, which all instances of a resource block share.
func (i *Instance) Block() string { return modulePrefix(i.Module) + i.Type + "." + i.Name }

func modulePrefix(module []ModuleCall) string {
	var prefix strings.Builder
	for _, call := range module {
		prefix.WriteString("module." + call.Name + ".")
	}
	return prefix.String()
}

func keyText(key value.Value) string {
	switch key.Kind() {
	case value.KindNull:
		return ""
	case value.KindString:
		return "[" + quote(key.Text()) + "]"
	}
	return fmt.Sprintf("[%s]", key.JSON())
}
