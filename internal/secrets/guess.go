package secrets

import (
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/lazy"
)

// These guess at secrets that nobody has marked, by their names and by their looks.

var (
	// secretEndings count at the end of a word too, as in dbpassword.
	secretEndings = strings.Fields(`password passwords passwd passphrase secret secrets token tokens credential credentials
		apikey apikeys privatekey privkey secretkey accesskey`)
	secretWords = strings.Fields("pass pwd pw pin creds psk")
	// secretKeys are the words that make a secret of the word key.
	secretKeys = strings.Fields(`api private priv secret access signing encryption license licence master tls ssl auth client
		account sa app admin deploy session shared hmac jwt root server service webhook`)
	// After one of these, as in secretName, a name is about a secret and does not hold one.
	describingWords = strings.Fields(`name names id ids url urls uri endpoint host path file dir ref arn version length len size count
		ttl lifetime timeout expiry expiration days hours minutes seconds age rotation policy type kind format mode prefix header field
		enabled disabled required manager store project namespace location region issuer audience scope scopes limit through`)
	// So it is before one of these, as in maxTokens.
	leadingWords = strings.Fields("max min num use enable disable with has require rotate create generate skip public")

	wordPattern = lazy.Regexp(`[A-Z]+[a-z]*|[a-z]+`)
	// acronymEnd finds where a word follows capitals, as in APIKey.
	acronymEnd = lazy.Regexp(`([A-Z])([A-Z][a-z])`)
)

// Words splits a name such as dbPassword, APIKey or TLS_KEY_2 into its words, in lower case.
func Words(name string) []string {
	words := wordPattern().FindAllString(acronymEnd().ReplaceAllString(name, "$1 $2"), -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// IsSecretName reports whether a name says that it holds a secret: dbPassword does,
// and passwordLength does not.
func IsSecretName(name string) bool {
	words, secret := Words(name), false
	if len(words) > 1 && slices.Contains(leadingWords, words[0]) {
		return false
	}
	for i, word := range words {
		switch {
		case slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }):
			secret = true
		case slices.Contains(secretWords, word):
			secret = true
		case i > 0 && strings.TrimSuffix(word, "s") == "key" && slices.Contains(secretKeys, words[i-1]):
			secret = true
		case slices.Contains(describingWords, word):
			secret = false
		}
	}
	return secret
}

// LooksSecret reports whether a setting should be taken for a secret, by its key or its text.
func LooksSecret(key, text string) bool {
	if isSwitch(text) {
		return false
	}
	return IsSecretName(key) || strings.Contains(text, "PRIVATE KEY-----") || passwordIn(text) != ""
}

func isSwitch(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// passwordIn returns the password of a URL, or "".
func passwordIn(text string) string {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		return ""
	}
	password, _ := address.User.Password()
	return password
}

// looksRandom reports whether text has a part that no person would choose as a name,
// as 5f1e0c7a is and us-central1 and myProject2024 are not.
func looksRandom(text string) bool {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) }) {
		digitTurns, caseTurns := 0, 0
		for i := 1; i < len(run); i++ {
			before, after := rune(run[i-1]), rune(run[i])
			if isDigit(before) != isDigit(after) {
				digitTurns++
			}
			if isLower(before) && isUpper(after) {
				caseTurns++
			}
		}
		if len(run) >= 6 && digitTurns >= 3 {
			return true
		}
		if len(run) >= 16 && 5*(digitTurns+caseTurns) >= len(run) {
			return true
		}
	}
	return false
}

var (
	// assignment finds `password=x`, `"token": "x"` and `the secret is x`.
	assignment  = lazy.Regexp(`([\w.-]+)(["']?\s*[:=]\s*["']?|\s+is\s+["']?)([^\s"',;&=:]+)`)
	urlPassword = lazy.Regexp(`(://[^\s:/@]*:)[^\s/@]+@`)
	looseWord   = lazy.Regexp(`[\w+-]+`)
)

// MaskLikely masks whatever in a line may be a secret. It is for when the secrets are not known.
func MaskLikely(line string) string {
	line = urlPassword().ReplaceAllString(line, "${1}"+Mask+"@")
	var masked strings.Builder
	for {
		at := assignment().FindStringSubmatchIndex(line)
		if at == nil {
			break
		}
		name, start, end := line[at[2]:at[3]], at[6], at[7]
		masked.WriteString(line[:start])
		line = line[start:]
		if IsSecretName(name) {
			masked.WriteString(Mask)
			line = line[end-start:]
		}
	}
	return looseWord().ReplaceAllStringFunc(masked.String()+line, func(word string) string {
		inStackTrace := strings.HasPrefix(strings.TrimPrefix(word, "+"), "0x")
		if looksRandom(word) && !inStackTrace {
			return Mask
		}
		return word
	})
}
