package schema

import "strings"

// Token names a type, as google-native:compute/alpha:Reservation does.
type Token struct {
	Package string // google-native
	Module  string // compute/alpha
	Name    string // Reservation
}

// ParseToken takes a full token apart. For any other text it returns the zero Token, which names no type.
func ParseToken(text string) (Token, bool) {
	pkg, rest, _ := strings.Cut(text, ":")
	module, name, _ := strings.Cut(rest, ":")
	if pkg == "" || name == "" || strings.Contains(name, ":") || strings.Count(module, "/") != 1 {
		return Token{}, false
	}
	return Token{Package: pkg, Module: module, Name: name}, true
}

func (t Token) String() string { return t.Package + ":" + t.Module + ":" + t.Name }

// API returns the two halves of the module: compute and alpha.
func (t Token) API() (name, version string) {
	name, version, _ = strings.Cut(t.Module, "/")
	return name, version
}
