package provider

import "github.com/purlin-iac/purlin/internal/value"

// Labeler is a provider that has default labels.
type Labeler interface {
	// WithoutDefaultLabels returns inputs without the labels that Check would put back.
	WithoutDefaultLabels(token string, inputs value.Object) value.Object
}
