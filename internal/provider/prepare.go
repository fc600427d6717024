package provider

import "github.com/purlin-iac/purlin/internal/value"

// Preparer is a Provider that keeps something outside state for each write, such as a plugin's reply.
type Preparer interface {
	// Prepare returns a write's first progress. That is stored with the intent, which spares a second wait for the disk.
	Prepare(Mutation) value.Object
	// Release is called before Close if every result of the run is on disk, with the progress of each
	// intent that is still open, whatever its provider. What was kept for any other write may go.
	Release(open []value.Object)
}
