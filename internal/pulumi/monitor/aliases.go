package monitor

import (
	"cmp"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/urn"
)

// address returns a resource's URN. The root is left out of it. Every alias is in this
// stack and project too, since Purlin's state never holds a URN of another.
func (r *run) address(parent urn.URN, token, name string) urn.URN {
	if parent.Type() == dialect.RootType {
		parent = ""
	}
	return urn.New(r.Info.Stack, r.Info.Project, parent, token, name)
}

// aliases returns every URN that a resource may have had, those that follow from its
// parent's aliases included.
func (r *run) aliases(d *declaration) ([]urn.URN, error) {
	found := r.under(d.GetParent(), d.GetType(), d.GetName())
	given := slices.Clone(d.GetAliasURNs())
	for _, alias := range d.GetAliases() {
		if spec := alias.GetSpec(); spec != nil {
			token := cmp.Or(spec.GetType(), d.GetType())
			name := cmp.Or(spec.GetName(), d.GetName())
			found = append(found, r.under(d.earlierParent(spec), token, name)...)
		} else {
			given = append(given, alias.GetUrn())
		}
	}
	for _, text := range given {
		u, err := urn.Parse(strings.Replace(text, "::"+dialect.RootType+"$", "::", 1))
		if err != nil {
			return nil, &diag.Error{Field: "aliases", Cause: err, Next: "copy the URN from `purlin state list`"}
		}
		found = append(found, u.In(r.Info.Stack, r.Info.Project))
		found = append(found, r.underAliasesOf(d.GetParent(), u.Type(), u.Name())...)
	}
	seen := map[urn.URN]bool{d.urn: true}
	return slices.DeleteFunc(found, func(u urn.URN) bool {
		isRepeat := seen[u]
		seen[u] = true
		return isRepeat
	}), nil
}

// under returns a child's URN under each address that its parent has had.
func (r *run) under(parent, token, name string) []urn.URN {
	return append([]urn.URN{r.address(urn.URN(parent), token, name)}, r.underAliasesOf(parent, token, name)...)
}

// underAliasesOf takes a child whose name starts with its parent's to have been
// renamed with it.
func (r *run) underAliasesOf(parent, token, name string) (found []urn.URN) {
	p := r.resources.find(parent)
	if p == nil {
		return nil
	}
	for _, earlier := range p.aliases {
		if rest, derived := strings.CutPrefix(name, p.urn.Name()); derived {
			found = append(found, r.address(earlier, token, earlier.Name()+rest))
		} else {
			found = append(found, r.address(earlier, token, name))
		}
	}
	return found
}

// earlierParent returns the parent that an alias names, or "" for none.
func (d *declaration) earlierParent(spec *pulumirpc.Alias_Spec) string {
	switch {
	case spec.GetParentUrn() != "":
		return spec.GetParentUrn()
	case spec.GetNoParent() != d.invertsNoParent:
		return ""
	}
	return d.GetParent()
}
