package adopt

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Estate is what a source has found. It only says what exists: reading the objects, naming
// them, linking them and writing their program are the same for every source.
type Estate struct {
	// Origin says where it comes from, in words for a comment: "the project acme-prod".
	Origin    string
	Objects   []Found
	Providers []Provider
	// Settings are stack settings that the objects need, such as google-native:project or
	// postgresql:host. Each is stored, encrypted if it is marked secret, unless the stack has that key.
	Settings value.Object
	Outputs  []Output
	// Secrets are values that the source knows to be secret. Whatever repeats one of them is secret too.
	Secrets []value.Value
	// LeftOut lists what the source has seen and does not offer.
	LeftOut  []LeftOut
	Warnings []string
}

// Found is one object to adopt. Address, Token and ID are required.
type Found struct {
	// Address is what its source calls it, and is unique in the estate: module.net.google_compute_network.main.
	Address string
	// Token is its type, and ID what the provider's Lookup takes.
	Token, ID string
	// Name is a suggestion, and may be any text. The default is the last part of the ID.
	Name string
	// Module lists the components that it lies in, outermost first, by names of any text.
	// An outermost module has a file of its own.
	Module []string
	// File is the stem of the file for an object outside any module. The default is its service: compute, apps.
	File string
	// Provider is the Name of one of the estate's Providers, or empty for the stack's default.
	Provider string
	// DependsOn lists the addresses of objects that it is known to need. Those that are not adopted are ignored.
	DependsOn []string
	// Secrets are the paths of inputs that are secret, besides those that the provider marks.
	Secrets []value.Path
	// Sensitive is the source's own record of it, in any shape. An input that repeats a secret in there is secret too.
	Sensitive value.Object
	// Omit are the paths of inputs that are read, and are not this resource's to declare.
	Omit []value.Path
	// Protect and Retain give it the options Protect and RetainOnDelete.
	Protect, Retain bool

	// Inputs are laid over those that are read, for what no read shows, such as a password. Their secret marks count.
	Inputs value.Object
	// Outputs and Private are laid over the object's, for what only the reply to its create had, such as a private key.
	Outputs, Private value.Object
	// Object, if set, is taken as it is and no Lookup is made. Its Inputs go into the code, and its secret marks count.
	// It is for a source that has read the object itself, or holds a hosted provider's state of it.
	Object *provider.Object
	// Check, if set, sees the outputs that are read, and may refuse the object.
	Check func(outputs value.Object) error
	// Chart is set, in place of Token and ID, for a Helm release.
	Chart *Chart
}

// Chart is a Helm release, as the arguments of kube.NewChart. Secret marks in Values count.
type Chart struct {
	Chart, Repo, Version, Release, Namespace string
	Values                                   value.Object
	// OtherValues, if set, are tried if the chart does not render with Values as it was deployed.
	OtherValues value.Object
}

// Provider is an explicit provider, for objects in another project, cluster or server than the stack's.
type Provider struct {
	// Name is unique in the estate, and may be any text.
	Name string
	// Package is google-native, kubernetes or tofu:NAMESPACE/NAME.
	Package string
	// Settings go by their wire names. Their secret marks count.
	Settings value.Object
}

// Output is a value for the stack to export. What an adopted object gives becomes a reference, and a secret a setting.
type Output struct {
	Name  string
	Value value.Value
}

// LeftOut is something that is not adopted.
type LeftOut struct {
	Address string `json:"address"`
	Type    string `json:"type,omitempty"`
	Reason  string `json:"reason"`
	// Harmless is set for what nobody would want adopted, such as a default network or a data
	// source. Anything else makes the adoption incomplete, which shows in the exit status.
	Harmless bool `json:"harmless,omitempty"`
}
