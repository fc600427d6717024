package terraform

import (
	"context"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/value"
)

// Mapper knows which of a provider's resources have native types.
type Mapper interface {
	// Map sees all sound instances of the public registries' providers, in the state's order. It answers for those
	// that it knows, and the rest stay on their own provider, hosted. It only reads. An error ends the adoption.
	Map(ctx context.Context, instances []*Instance) (map[*Instance]Mapping, error)
}

// Mapping says what becomes of one instance. With no Objects it is hosted, unless Leave or Covered is set.
type Mapping struct {
	// Objects take the instance's place: mostly one, but one for each member of an IAM binding, say.
	// Several instances may name the same token and id, which is then adopted once.
	Objects []Native
	// Covered says that the Objects of other instances hold all that this one managed, so Terraform may forget it.
	Covered bool
	// Leave says that it can be neither native nor hosted, and stays Terraform's.
	Leave bool
	// Note is shown to the user: why it is left or hosted, or what differs now.
	Note string
}

// Native is an object of a native type.
type Native struct {
	// Token and ID are as `purlin import` takes them.
	Token, ID string
	// Suffix is added to the instance's name, to tell several Objects apart.
	Suffix string
	// Inputs are those that only the state knows, since a read does not return them, in the native type's shape.
	// A secret among them goes to an encrypted setting.
	Inputs value.Object
	// Omit lists inputs that a read shows and the program must not set, such as a list whose entries are resources of their own.
	Omit []value.Path
	// Issued are the outputs that only the create returned, such as a private key.
	Issued value.Object
	// Protect and Retain say that Terraform would refuse to delete the object, or would only forget it.
	Protect, Retain bool
	// Secrets are the paths of inputs that are secret, besides those that the provider marks.
	Secrets []value.Path
	// Chart is set, in place of Token and ID, for a Helm release.
	Chart *adopt.Chart
}
