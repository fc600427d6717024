package dialect

import "github.com/purlin-iac/purlin/internal/value"

// What Pulumi's engine and SDKs do alike for every package.
const (
	// RootType is the type of the resource that stands for the stack, and holds its
	// outputs. Purlin keeps no record of it.
	RootType = "pulumi:pulumi:Stack"
	// InputsKey is the output in which a provider keeps the inputs of its last write.
	InputsKey = "__inputs"
	// SelfKey is the argument of a method that holds its resource.
	SelfKey = "__self__"
	// MaxMessage is the size of a gRPC message that Pulumi allows itself.
	MaxMessage = 400 << 20
)

// WithoutPlugin returns a provider's settings, less those that tell Pulumi which plugin to start.
func WithoutPlugin(settings value.Object) value.Object {
	settings = settings.Clone()
	for _, name := range []string{"version", "pluginDownloadURL", "__internal"} {
		delete(settings, name)
	}
	return settings
}
