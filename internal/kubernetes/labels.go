package kubernetes

import (
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/value"
)

func checkLabel(key, text string) error {
	if problems := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(text)...); len(problems) > 0 {
		return errors.New(strings.Join(problems, "; "))
	}
	return nil
}

// takesLabels reports whether default labels are for this resource. A patch's target is someone
// else's, and a Job that the cluster has cleaned up would run again for a changed label.
func takesLabels(isPatch bool, inputs value.Object) bool {
	return !isPatch && inputs.Get("spec", "ttlSecondsAfterFinished").IsNull()
}

// WithoutDefaultLabels implements provider.Labeler.
func (p *Provider) WithoutDefaultLabels(token string, inputs value.Object) value.Object {
	if !takesLabels(strings.HasSuffix(token, "Patch"), inputs) {
		return inputs
	}
	return p.checker.labels.Strip(inputs, meta.Path("labels"))
}

// withLabels returns a request's inputs with the default labels in the object's own metadata.
func withLabels(r *resource.Resource, request provider.CheckRequest, defaults labels.Defaults) value.Object {
	if defaults.IsZero() || !takesLabels(r.Patch, request.Inputs) {
		return request.Inputs
	}
	path := meta.Path("labels")
	inputs, _ := defaults.For(request.Old, path).Under(request.Inputs, path)
	return inputs
}
