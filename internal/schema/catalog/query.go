package catalog

// HasAPI reports whether Load would find an API. It loads none.
func HasAPI(pkg, module string) bool { return builtIn().loaders[pkg+":"+module] != nil }

// UnknownType returns the error for a word that is none of the tokens, with those that are like it.
func UnknownType(word string, tokens []string) error { return unknownType(word, tokens) }
