package sdk

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// Directive is an option that reaches the Kubernetes provider as an annotation.
type Directive struct {
	Option     string // its name in Go
	Annotation string
	// Value replaces that of an earlier directive. Items instead add up to a JSON list.
	Value     string
	Items     []string
	PatchOnly bool
	// Mistake says what is wrong with the option's arguments, if anything is.
	Mistake string
}

func (d Directive) misplaced() *flaw {
	return &flaw{
		cause: d.Option + " applies only to a Kubernetes resource that Purlin manages",
		next:  "remove the option, or put it on such a resource",
	}
}

func (r *Resource) checkDirectives() *flaw {
	for _, d := range r.directives {
		switch token := r.urn.Type(); {
		case !strings.HasPrefix(token, "kubernetes:"):
			return d.misplaced()
		case d.PatchOnly && !strings.HasSuffix(token, "Patch"):
			return &flaw{cause: d.Option + " applies only to a patch", next: "remove the option, or use the kind's Patch resource"}
		case d.Mistake != "":
			return &flaw{cause: d.Option + ": " + d.Mistake, next: "correct the option"}
		}
		if f := checkText(strings.Join(d.Items, " ")); f != nil {
			return &flaw{cause: d.Option + ": " + f.cause, next: "give the option plain values"}
		}
	}
	return nil
}

// annotate adds directives to inputs whose Outputs are filled in, so it does not
// matter how the metadata was given. Unknown metadata gets them in the apply.
func annotate(inputs value.Value, directives []Directive) value.Value {
	lists := map[string][]value.Value{}
	for _, d := range directives {
		text := d.Value
		for _, item := range d.Items {
			if !slices.ContainsFunc(lists[d.Annotation], func(v value.Value) bool { return v.Text() == item }) {
				lists[d.Annotation] = append(lists[d.Annotation], value.String(item))
			}
			text = string(value.List(lists[d.Annotation]...).JSON())
		}
		if text != "" {
			inputs = inputs.With(value.Keys("metadata", "annotations", d.Annotation), value.String(text))
		}
	}
	return inputs
}
