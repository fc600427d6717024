package tofurules

import (
	"errors"
	"io/fs"
	"strings"
	"unicode"
)

// bridged gives the provider that a Pulumi package wraps. Any other is tried as hashicorp/NAME, as a parameterized one may be.
var bridged = map[string]string{"gcp": "hashicorp/google", "azure": "hashicorp/azurerm"}

// PulumiPath returns the project's file of rules for a Pulumi package.
func PulumiPath(pkg string) string { return "quirks/pulumi/" + pkg + ".yaml" }

// ForPulumi reads the rules for a Pulumi package: those of the provider that it wraps, Purlin's own for it, and the project's.
// In the result settings are in camel case, and a type's name is Fold of its package, module and name.
func ForPulumi(project fs.FS, pkg string) (Rules, error) {
	source := bridged[pkg]
	if source == "" {
		source = "hashicorp/" + pkg
	}
	rules, err := Load(nil, source)
	wrapped := len(rules.files)
	err = errors.Join(err, rules.read(shipped, "rules/pulumi/"+pkg+".yaml"))
	if project != nil {
		err = errors.Join(err, rules.read(project, PulumiPath(pkg)))
	}
	for i := range rules.files {
		f := &rules.files[i]
		for _, patterns := range [][]string{f.Holdings.Data, f.Holdings.None} {
			for j, pattern := range patterns {
				if _, rest, prefixed := strings.Cut(pattern, "_"); prefixed && i < wrapped {
					pattern = pkg + rest
				}
				patterns[j] = Fold(pattern)
			}
		}
		f.toCamelCase()
	}
	return rules, err
}

// Fold drops case and punctuation, in which a package's tokens differ from the names in rules.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '*' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (f *file) toCamelCase() {
	locators := map[string][]string{}
	for name, variables := range f.Locators {
		locators[camelCase(name)] = variables
	}
	f.Locators = locators
	for i, name := range f.Secrets {
		f.Secrets[i] = camelCase(name)
	}
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// Ambient returns what the environment offers for each locator.
func (r Rules) Ambient(getenv func(string) string) map[string]string {
	found := map[string]string{}
	for name, variables := range r.Locators() {
		for _, variable := range variables {
			if found[name] == "" && getenv(variable) != "" {
				found[name] = getenv(variable)
			}
		}
	}
	return found
}
