package dialect

// Prefixed is the dialect of a package that says what starts its config keys.
type Prefixed struct {
	Dialect
	Prefixes []string
}

// ConfigPrefixes returns what starts the config keys of a package's default provider. A later one outranks an earlier.
func (s Set) ConfigPrefixes(pkg string) []string {
	if prefixed, ok := s[pkg].(Prefixed); ok {
		return prefixed.Prefixes
	}
	return []string{pkg + ":"}
}
