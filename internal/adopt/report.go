package adopt

import (
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Report is what became of an estate.
type Report struct {
	// Resources are the objects that the stack now manages. It is set once the state is written.
	Resources []Adopted `json:"resources,omitempty"`
	LeftOut   []LeftOut `json:"leftOut,omitempty"`
	Files     []string  `json:"files,omitempty"`    // those written by this run
	Settings  []string  `json:"settings,omitempty"` // likewise the keys of the secrets stored
	Warnings  []string  `json:"warnings,omitempty"`

	Summary     plan.Summary `json:"-"` // of the last plan
	Differences *plan.Plan   `json:"-"` // that plan, if it was not empty
}

// Adopted is an object of the estate that the stack manages.
type Adopted struct {
	Address  string  `json:"address"`
	URN      urn.URN `json:"urn"`
	ID       string  `json:"id"`
	Imported bool    `json:"imported"` // by this run
}
