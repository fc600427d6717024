package dialect

// Prefixed is the dialect of a package that says what starts its config keys.
type Prefixed struct {
	Dialect
	Prefixes []string
}

// Others is the key in a Set of the dialect for every package that has none of its own.
const Others = "*"

// For returns a package's own dialect, or else that for all others, or nil.
func (s Set) For(pkg string) Dialect {
	if own := s[pkg]; own != nil {
		return own
	}
	return s[Others]
}

// ConfigPrefixes returns what starts the config keys of a package's default provider. A later one outranks an earlier.
func (s Set) ConfigPrefixes(pkg string) []string {
	if prefixed, ok := s[pkg].(Prefixed); ok {
		return prefixed.Prefixes
	}
	return []string{pkg + ":"}
}
