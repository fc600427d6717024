package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// location is the server, account or region that a provider's settings point to. It is for
// providers that cannot ask their server who it is.
type location struct {
	known bool
	text  string // host="db.internal", port="5432"
}

// locate leaves out the settings that state must not hold in clear.
func (p Package) locate(settings value.Object) location {
	if p.Placement == nil || len(p.Placement.Locators) == 0 {
		return location{}
	}
	var credentials, parts []string
	if p.Credentials != nil {
		credentials = p.Credentials(settings)
	}
	ambient := p.Ambient(settings)
	for _, key := range p.Placement.Locators {
		given := settings[key]
		switch {
		case given.IsUnknown():
			return location{}
		case given.IsSecret(), slices.Contains(credentials, key):
		case given.Text() != "":
			parts = append(parts, fmt.Sprintf("%s=%q", key, given.Text()))
		case ambient[key] != "":
			parts = append(parts, fmt.Sprintf("%s=%q", key, ambient[key]))
		}
	}
	return location{known: true, text: strings.Join(parts, ", ")}
}

// Location returns what a record holds of the place that a provider with these settings reaches.
func (p Package) Location(settings value.Object) string { return p.locate(settings).text }

// checkRead judges a read that was made somewhere else than the record's object was last seen. An object
// that is missing there has not vanished: to make it again would leave a second copy, and to forget it an orphan.
func (l location) checkRead(r *state.Record, result provider.ReadResult) (warning string, err error) {
	before := r.Object.Version.Location
	if !l.known || l.text == before {
		return "", nil
	}
	if result.Object != nil && result.Err == nil {
		return fmt.Sprintf("a provider now has %s in place of %s; the objects that it finds there are taken for the same ones",
			describeLocation(l.text), describeLocation(before)), nil
	}
	if !result.Missing() {
		return "", nil // the read's own error is reported
	}
	return "", &diag.Error{
		Cause: plan.Refuse(plan.Elsewhere, "it was last seen with %s, and is not there with %s",
			describeLocation(before), describeLocation(l.text)),
		Next: "set the provider back; to move it, first delete it there, or forget it with `purlin state rm`",
	}
}

// checkIntent refuses to settle a write somewhere else than it was sent to.
func (l location) checkIntent(r *state.Record) error {
	before := r.Object.Version.Location
	if !l.known || l.text == before {
		return nil
	}
	return &diag.Error{
		Cause: plan.Refuse(plan.Elsewhere, "an earlier run's write is not settled; it was sent with %s, and the provider now has %s",
			describeLocation(before), describeLocation(l.text)),
		Next: "set the provider back for one run, or settle the write with `purlin state resolve`",
	}
}

func describeLocation(text string) string {
	if text == "" {
		return "the default settings"
	}
	return text
}
