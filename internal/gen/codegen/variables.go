package codegen

import (
	"go/doc"
	"go/token"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// Identifier returns an unexported Go name made of the words in some text.
func Identifier(text string) string {
	name := exported(strings.Join(words(text), "-"))
	return strings.ToLower(name[:1]) + name[1:]
}

// numbered returns the stem, with the lowest number after it that it needs to be free.
func numbered(stem string, taken func(string) bool) string {
	name := stem
	for i := 2; taken(name); i++ {
		name = stem + strconv.Itoa(i)
	}
	return name
}

// nameVariables gives each resource a name that hides nothing. Resources that share a name are told apart by their types.
func nameVariables(t tree, resources []Linked) []string {
	packages := map[string]bool{}
	for _, u := range t.model {
		packages[strings.TrimRight(u.packageName(), "x")] = true // an import gets an x for each clash
	}
	given := map[string]bool{"ctx": true, "err": true, "purlin": true, "kube": true, "path": true, "r": true}
	taken := func(name string) bool {
		hides := token.IsKeyword(name) || doc.IsPredeclared(name) || packages[strings.TrimRight(name, "x")]
		return hides || given[name]
	}
	variables, uses, last := make([]string, len(resources)), map[string]int{}, map[string]int{}
	for i, r := range resources {
		variables[i] = Identifier(r.Name)
		uses[variables[i]]++
	}
	for i, r := range resources {
		stem := variables[i]
		if len(words(r.Name)) == 0 {
			stem = Identifier(noun(r))
		} else if taken(stem) || uses[stem] > 1 || isPartName(stem) {
			stem += noun(r)
		}
		if isPartName(stem) {
			stem = "the" + capital(stem)
		}
		name := stem
		for taken(name) {
			last[stem] = max(last[stem], 1) + 1
			name = stem + strconv.Itoa(last[stem])
		}
		variables[i], given[name] = name, true
	}
	return variables
}

// isPartName reports whether a field of this name could clash with a method that declares a part.
func isPartName(name string) bool { return strings.HasPrefix(name, "declare") }

// noun says in one word what a resource is.
func noun(r Linked) string {
	if r.Form != Typed {
		return string(r.Form)
	}
	parsed, _ := schema.ParseToken(r.Token)
	return exported(parsed.Name)
}
