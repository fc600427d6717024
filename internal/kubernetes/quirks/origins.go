package quirks

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed origins.yaml
var embeddedOrigins []byte

// Origins holds the facts that an adoption needs. Structures go by the names that the built-in schemas give them.
type Origins struct {
	// A field manager is a controller if its name has one of ControllerWords, or is among ControllerNames, where * stands for any end.
	ControllerWords, ControllerNames []string
	// TouchUpManagers only ever change an object that exists, so they say nothing of who made it.
	TouchUpManagers []string
	// Defaults are what the server fills in, by structure and field. They are compared once the defaults inside are gone.
	Defaults map[string]map[string]value.Value
	// Assigned are the fields that count as the cluster's choice if an object has no record of who set them.
	Assigned map[string][]string
	// Bookkeeping are labels and annotations that nobody would write into a program.
	Bookkeeping []string
	// References gives, for the last two keys of a path, the kind that is named there, as KIND or GROUP/KIND.
	References map[string]string
}

// OfOrigins returns the facts, which nobody changes.
var OfOrigins = sync.OnceValue(func() *Origins {
	origins := &Origins{}
	if err := yaml.UnmarshalStrict(embeddedOrigins, origins); err != nil {
		panic(err) // the file is part of the binary
	}
	return origins
})

// IsController reports whether a field manager is Kubernetes itself or an operator. An unknown one is a person's tool,
// since to overlook an object is worse than to offer one too many.
func IsController(manager string) bool {
	origins := OfOrigins()
	words := strings.FieldsFunc(strings.ToLower(manager), func(r rune) bool { return !unicode.IsLetter(r) })
	hasWord := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(origins.ControllerWords, word) })
	hasName := slices.ContainsFunc(origins.ControllerNames, func(name string) bool {
		start, isPrefix := strings.CutSuffix(name, "*")
		return manager == name || isPrefix && strings.HasPrefix(manager, start)
	})
	return IsControlPlane(manager) || hasWord || hasName
}
