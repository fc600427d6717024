package provider

import (
	"context"

	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Expander is a Provider with a type that stands for other resources, as a chart does for its objects.
type Expander interface {
	// Expand writes nothing. It is called once for a plan and its apply, so its result may hold random values.
	Expand(context.Context, ExpandRequest) (Expansion, error)
}

// ExpandRequest holds a program's inputs for such a resource. None is unknown.
type ExpandRequest struct {
	URN    urn.URN
	Inputs value.Object
	// Aliases are the URNs that the resource may have had.
	Aliases []urn.URN
	// Stored lists the stack's objects of the provider's package.
	Stored []Stored
	// Coming lists those that it depends on and that the plan is yet to write, as Check returned them.
	Coming []Stored
}

// Expansion is what a resource stands for.
type Expansion struct {
	// Later says why that cannot be told until the plan has been applied. Nothing else is then set.
	Later string
	// Inputs take the place of the program's.
	Inputs value.Object
	// Contents go to the program, which declares them.
	Contents value.Object
	// Drawn lists the values in both that another Expand would draw differently. A plan shows them as unknown.
	Drawn    []value.Value
	Warnings []string
}
