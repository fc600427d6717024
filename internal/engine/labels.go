package engine

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// WithoutDefaultLabels returns a found object's inputs as a program should state them.
func (r *Reader) WithoutDefaultLabels(token string, inputs value.Object) value.Object {
	if labeler, ok := r.through.provider.(provider.Labeler); ok {
		return labeler.WithoutDefaultLabels(token, inputs)
	}
	return inputs
}
