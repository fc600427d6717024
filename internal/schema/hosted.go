package schema

// Hosted says how a type maps onto a provider that runs as a plugin. The API's Revision is that provider's version.
type Hosted struct {
	Name string `json:"name"` // the provider's own: tls_private_key
}

// The lifecycles of a hosted provider's types that are no resources.
const (
	DataSource       Lifecycle = "dataSource" // a function of its Args, whose name starts with LookupPrefix
	ProviderSettings Lifecycle = "settings"   // its Args are the provider's settings, and its name is ProviderName
)

const (
	// LookupPrefix starts the name of a DataSource.
	LookupPrefix = "Lookup"
	// ProviderName is the name of the type that holds a hosted provider's settings.
	ProviderName = "Provider"
)

// Decimal is the Format of a Float that may as well be a whole number, of any size.
const Decimal = "decimal"

// IsResource reports whether a type of this lifecycle stands for an object.
func (l Lifecycle) IsResource() bool { return l != DataSource && l != ProviderSettings }
