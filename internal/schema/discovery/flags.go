package discovery

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// flagsOf gathers what the document's flags, the description and the name say of a field.
func flagsOf(f schema.Field, n node) schema.Flags {
	flags, prose := leadingMarkers(n.Description)
	if n.ReadOnly || saysOutputOnly(prose) || f.Name == "kind" && strings.Contains(f.Default, "#") {
		flags |= schema.OutputOnly
	}
	if n.Deprecated {
		flags |= schema.Deprecated
	}
	if isLock(f) {
		flags |= schema.Lock
	}
	if isSecret(f) {
		flags |= schema.Secret
	}
	if flags.Has(schema.Required) && (flags.Has(schema.OutputOnly|schema.Deprecated|schema.Lock) || requirementInDoubt(f, prose)) {
		flags &^= schema.Required
	}
	if n.Required {
		flags |= schema.Required
	}
	return flags
}

// leadingMarkers reads markers such as "Optional. [Input Only]", which stack in
// any order at the start of a description, and returns the prose after them.
func leadingMarkers(text string) (flags schema.Flags, prose string) {
	for {
		text = strings.TrimSpace(text)
		end := strings.IndexAny(text, ".:]")
		if end < 0 || end > 30 {
			return flags, text
		}
		flag, ok := marker(strings.TrimPrefix(text[:end], "["))
		if !ok {
			return flags, text
		}
		flags |= flag
		text = strings.TrimPrefix(text[end+1:], ".")
	}
}

func marker(words string) (schema.Flags, bool) {
	switch strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(words, "-", " "))), " ") {
	case "output only", "read only", "readonly":
		return schema.OutputOnly, true
	case "input only":
		return schema.InputOnly, true
	case "required":
		return schema.Required, true
	case "immutable":
		return schema.Immutable, true
	case "identifier":
		return schema.Identifier, true
	case "unordered list":
		return schema.Unordered, true
	case "deprecated":
		return schema.Deprecated, true
	case "optional", "non empty default", "beta", "experimental":
		return 0, true
	}
	return 0, false
}

func saysOutputOnly(prose string) bool {
	prose = strings.TrimSpace(prose)
	return strings.Contains(prose, "@OutputOnly") ||
		hasAnySuffix(prose, ". Output only.", ". Read-only.", ". (Read-only)", ". [Output Only]", "This field is output only.")
}

// isLock tells a token for optimistic locking from, say, the fingerprint of a key.
func isLock(f schema.Field) bool {
	if f.Type.Kind != schema.String && f.Type.Kind != schema.Bytes {
		return false
	}
	return f.Name == "etag" || f.Name == "labelFingerprint" || f.Name == "fingerprint" && f.Type.Kind == schema.Bytes ||
		hasAnySuffix(f.Name, "fingerprint", "Fingerprint") && mentions(f.Doc, "optimistic", "up-to-date fingerprint")
}

// isSecret goes by the name, since no document marks secrets.
func isSecret(f schema.Field) bool {
	if f.Type.Kind != schema.String && f.Type.Kind != schema.Bytes || len(f.Type.Enum) > 0 {
		return false
	}
	return hasAnySuffix(strings.ToLower(f.Name), "password", "passphrase", "privatekey", "privatekeydata", "clientkey",
		"clientsecret", "sharedsecret", "secretkey", "secretaccesskey", "rawkey", "rsaencryptedkey",
		"accesstoken", "refreshtoken", "sastoken", "authtoken", "apikey", "keystring")
}

// requirementInDoubt reports whether a field that is marked as required may
// have to be left out at times. A wrong requirement has no way round it.
func requirementInDoubt(f schema.Field, prose string) bool {
	return f.Type.Kind == schema.Bool || mentions(" "+prose, " if ", " when ", " only ", " unless ", " either ", "one of ",
		"default", "ignored", "optional", "deprecated", "not required", "required for", "mutually exclusive",
		"empty", "omitted", "not be set", "no longer", "output")
}
