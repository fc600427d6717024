package terraform

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/value"
)

const (
	identifier = `[\pL\pN\pM_-]+`
	quoted     = `"(?:[^"\\]|\\.)*"`
)

var (
	isIdentifier = regexp.MustCompile(`^` + identifier + `$`).MatchString
	moduleCall   = regexp.MustCompile(`^module\.(` + identifier + `)(?:\[(\d+|` + quoted + `)\])?(?:\.|$)`)
	// OpenTofu adds a key to a provider block that has for_each.
	providerBlock = regexp.MustCompile(
		`^(?:(module\..+)\.)?provider\["([\w.:-]+)/([\w-]+)/([\w-]+)"\](?:\.(` + identifier + `(?:\[` + quoted + `\])?))?$`)
	// Terraform 0.12 wrote no source.
	legacyProviderBlock = regexp.MustCompile(`^(?:(module\..+)\.)?provider\.([\w-]+)(?:\.(` + identifier + `))?$`)
)

// parseModule reads an address such as module.net["eu"].module.subnet[0].
func parseModule(address string) ([]ModuleCall, error) {
	var calls []ModuleCall
	for rest := address; rest != ""; {
		match := moduleCall.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("%q is not the address of a module", address)
		}
		key, err := parseKey(match[2])
		if err != nil {
			return nil, fmt.Errorf("%q is not the address of a module: %w", address, err)
		}
		calls, rest = append(calls, ModuleCall{Name: match[1], Key: key}), rest[len(match[0]):]
	}
	return calls, nil
}

func parseKey(text string) (value.Value, error) {
	if text == "" {
		return value.Value{}, nil
	}
	if text[0] != '"' {
		index, err := strconv.ParseInt(text, 10, 64)
		return value.Int(index), err
	}
	key, err := strconv.Unquote(text)
	return value.String(strings.NewReplacer("$${", "${", "%%{", "%{").Replace(key)), err
}

// quote writes text as a string of Terraform's language, which has fewer escapes than Go, and templates.
func quote(text string) string {
	var out strings.Builder
	for _, r := range strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text) {
		switch {
		case strings.ContainsRune("\"\\\n\r\t", r):
			out.WriteString(strings.TrimSuffix(strconv.Quote(string(r))[1:], `"`))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return `"` + out.String() + `"`
}

const (
	terraformRegistry = "registry.terraform.io"
	openTofuRegistry  = "registry.opentofu.org"
	builtInHost       = "terraform.io"
)

// parseProvider reads an address such as module.a.provider["registry.terraform.io/hashicorp/google"].west.
func parseProvider(address string) (Provider, error) {
	if match := providerBlock.FindStringSubmatch(address); match != nil {
		host, namespace, name := strings.ToLower(match[2]), strings.ToLower(match[3]), strings.ToLower(match[4])
		if namespace == "-" { // a state of 0.12 that 0.13 has half upgraded
			namespace = "hashicorp"
		}
		return Provider{Module: match[1], Host: host, Namespace: namespace, Name: name, Alias: match[5]}, nil
	}
	if match := legacyProviderBlock.FindStringSubmatch(address); match != nil {
		return Provider{Module: match[1], Host: terraformRegistry, Namespace: "hashicorp", Name: strings.ToLower(match[2]), Alias: match[3]}, nil
	}
	return Provider{}, fmt.Errorf("%q is not the address of a provider", address)
}

// isPublic reports whether the provider comes from one of the two public registries, which share their namespaces.
func (p Provider) isPublic() bool { return p.Host == terraformRegistry || p.Host == openTofuRegistry }
