// Package tofuschema turns an OpenTofu provider's schema into a schema.API, and maps the
// provider's names of types to those in tokens: tls_private_key is PrivateKey, and the
// data source tls_public_key is LookupPublicKey. It does no I/O.
package tofuschema

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// Package starts the token of each hosted type.
const Package = "tofu"

// Naming puts hashicorp/tls in the Go package tls.
func Naming() schema.Naming {
	return schema.Naming{Folder: Package, PackageName: path.Base}
}

// Names maps the last part of a token to the provider's own name of the type.
type Names struct {
	resources, dataSources map[string]string
}

// NewNames names the types of a provider, which is given as the last part of its address: tls, google-beta.
//
// Tokens are stored, so a name must not change when a later version adds types. A regular name, which is the
// provider's prefix and then words that start with a letter, therefore depends on no other. The rest give way to
// those with a number.
func NewNames(provider string, resources, dataSources []string) Names {
	return Names{
		resources:   assign(provider, resources, resourceName),
		dataSources: assign(provider, dataSources, func(stem string) string { return schema.LookupPrefix + stem }),
	}
}

// Resource returns the provider's name of a resource type: tls_private_key for PrivateKey.
func (n Names) Resource(name string) (string, bool) {
	own, ok := n.resources[name]
	return own, ok
}

// DataSource returns the provider's name of a data source: tls_public_key for LookupPublicKey.
func (n Names) DataSource(name string) (string, bool) {
	own, ok := n.dataSources[name]
	return own, ok
}

func assign(provider string, types []string, finish func(stem string) string) map[string]string {
	names := make(map[string]string, len(types))
	var irregular []string
	for _, own := range slices.Sorted(slices.Values(types)) {
		rest, hasPrefix := cutPrefix(provider, own)
		name := finish(camel(rest))
		if hasPrefix && regularWords.MatchString(rest) && names[name] == "" {
			names[name] = own
		} else {
			irregular = append(irregular, own)
		}
	}
	for _, own := range irregular {
		rest, _ := cutPrefix(provider, own)
		wanted := finish(camel(rest))
		name := wanted
		for i := 2; names[name] != ""; i++ {
			name = wanted + strconv.Itoa(i)
		}
		names[name] = own
	}
	return names
}

var regularWords = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z][a-z0-9]*)*$`)

// cutPrefix takes the provider's name off a type's. The types of google-beta start with google_.
func cutPrefix(provider, own string) (rest string, found bool) {
	first, _, _ := strings.Cut(provider, "-")
	for _, prefix := range []string{provider, strings.ReplaceAll(provider, "-", "_"), strings.ReplaceAll(provider, "-", ""), first} {
		if rest, found := strings.CutPrefix(own, prefix+"_"); found && rest != "" {
			return rest, true
		}
	}
	return own, false
}

// resourceName keeps a resource clear of the names of data sources, and of the provider's settings.
func resourceName(stem string) string {
	rest, startsLikeLookup := strings.CutPrefix(stem, schema.LookupPrefix)
	isLikeLookup := startsLikeLookup && rest != "" && isUpper(rest[0])
	if isLikeLookup {
		return "Resource" + stem
	}
	if stem == schema.ProviderName {
		return stem + "Resource"
	}
	return stem
}

// camel makes an exported Go name of any text.
func camel(text string) string {
	var name []byte
	startsWord := true
	for _, c := range []byte(text) {
		isLower, isDigit := 'a' <= c && c <= 'z', '0' <= c && c <= '9'
		switch {
		case isLower && startsWord:
			name = append(name, c-'a'+'A')
		case isLower, isDigit, isUpper(c):
			name = append(name, c)
		default:
			startsWord = true
			continue
		}
		startsWord = false
	}
	if len(name) == 0 || !isUpper(name[0]) {
		return "X" + string(name)
	}
	return string(name)
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
