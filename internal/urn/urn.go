// Package urn names the resources of a stack. The format is Pulumi's, so that
// existing stacks can move in:
//
//	urn:pulumi:<stack>::<project>::<parent types and own type, joined by $>::<name>
package urn

import (
	"fmt"
	"strings"
)

const prefix = "urn:pulumi:"

// URN is a resource's logical address. Make one with New or Parse.
type URN string

// New returns the URN of a resource. Parent is empty at the top of the stack.
func New(stack, project string, parent URN, token, name string) URN {
	if parent != "" {
		token = parent.part(2) + "$" + token
	}
	return URN(prefix + stack + "::" + project + "::" + token + "::" + name)
}

// Parse checks that text is a URN.
func Parse(text string) (URN, error) {
	u := URN(text)
	if !strings.HasPrefix(text, prefix) || u.Stack() == "" || u.Project() == "" || u.Type() == "" || u.Name() == "" {
		return "", fmt.Errorf("%q is not a URN of the form %sSTACK::PROJECT::TYPE::NAME", text, prefix)
	}
	return u, nil
}

func (u URN) part(n int) string {
	rest := strings.TrimPrefix(string(u), prefix)
	for range n {
		_, rest, _ = strings.Cut(rest, "::")
	}
	if n < 3 { // only the name may hold the separator
		rest, _, _ = strings.Cut(rest, "::")
	}
	return rest
}

// In returns the same resource's URN in another stack and project.
func (u URN) In(stack, project string) URN { return New(stack, project, "", u.part(2), u.Name()) }

// Stack returns the stack's name.
func (u URN) Stack() string { return u.part(0) }

// Project returns the project's name.
func (u URN) Project() string { return u.part(1) }

// Type returns the resource's own type token.
func (u URN) Type() string {
	types := u.part(2)
	return types[strings.LastIndexByte(types, '$')+1:]
}

// Name returns the resource's logical name.
func (u URN) Name() string { return u.part(3) }

// Label returns the form shown to people, such as storage/v1:Bucket "logs".
func (u URN) Label() string { return fmt.Sprintf("%s %q", ShortType(u.Type()), u.Name()) }

// ShortType drops the package from a token whose module has a version.
func ShortType(token string) string {
	if strings.HasPrefix(token, ProviderType) {
		return token
	}
	if _, rest, _ := strings.Cut(token, ":"); strings.Contains(rest, "/") {
		return rest
	}
	return token
}
