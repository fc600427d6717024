package goal

import (
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Call is a use of a data source. It has no name, and leaves no record.
type Call struct {
	Token     string
	Arguments value.Object // as far as they are known
	Provider  urn.URN      // empty for the package's default provider
	// Dependencies are as a Goal's, and include the provider.
	Dependencies []urn.URN
	Plugin       value.Object // as a Goal's
}
