package sdk

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/urn"
)

// Alias is an earlier address. What is empty was as it is now.
type Alias struct {
	Name, Type string
	Parent     *Resource
	ParentType string
	NoParent   bool
}

func (r *Resource) resolveAliases(given []Alias) *flaw {
	for _, alias := range append([]Alias{{}}, given...) {
		if f := alias.check(); f != nil {
			return f
		}
		if alias.Name == "" {
			alias.Name = r.urn.Name()
		}
		if alias.Type == "" {
			alias.Type = r.urn.Type()
		}
		switch {
		case alias.NoParent:
			r.addAlias("", alias.Type, alias.Name)
		case alias.ParentType != "":
			r.addAlias(r.node.owner.urn("", alias.ParentType, "parent"), alias.Type, alias.Name)
		case alias.Parent != nil:
			r.addAliasesUnder(alias.Parent, alias)
		default:
			r.addAliasesUnder(r.parent, alias)
		}
	}
	return nil
}

func (a Alias) check() *flaw {
	parents := 0
	for _, isSet := range []bool{a.Parent != nil, a.ParentType != "", a.NoParent} {
		if isSet {
			parents++
		}
	}
	if parents > 1 {
		return &flaw{
			cause: "an Alias sets more than one of Parent, ParentType and NoParent",
			next:  "give each earlier parent an Alias of its own",
		}
	}
	var tokens []string
	if a.Type != "" {
		tokens = append(tokens, a.Type)
	}
	if a.ParentType != "" {
		tokens = append(tokens, strings.Split(a.ParentType, "$")...)
	}
	for _, token := range tokens {
		if !isToken(token) {
			return &flaw{cause: "an Alias has a type that is not a token", next: "copy the type from `purlin state list`"}
		}
	}
	return checkText(a.Name)
}

// addAliasesUnder adds an alias under each address that the parent has had. A child
// whose name starts with its parent's is taken to have been renamed with it.
func (r *Resource) addAliasesUnder(parent *Resource, alias Alias) {
	r.addAlias(parent.address(), alias.Type, alias.Name)
	if parent == nil {
		return
	}
	for _, earlier := range parent.aliases {
		if rest, ok := strings.CutPrefix(alias.Name, parent.urn.Name()); ok {
			r.addAlias(earlier, alias.Type, earlier.Name()+rest)
		}
		r.addAlias(earlier, alias.Type, alias.Name)
	}
}

func (r *Resource) addAlias(parent urn.URN, token, name string) {
	if alias := r.node.owner.urn(parent, token, name); alias != r.urn && !slices.Contains(r.aliases, alias) {
		r.aliases = append(r.aliases, alias)
	}
}
