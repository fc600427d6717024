package policy

import (
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// pattern matches types, with or without their package. In it * stands for any text.
type pattern struct {
	text string
	// parts are the text between the stars. In anyVersion, the API's version is a star too.
	parts, anyVersion []string
}

func newPattern(text string) pattern {
	widened := text
	if !strings.HasPrefix(text, "tofu:") { // there, what follows the slash is a provider's name
		widened = regexp.MustCompile(`/(alpha|beta|preview|stable|(\w+_)?v\d[\w.]*):`).ReplaceAllString(text, "/*:")
	}
	return pattern{text: text, parts: strings.Split(text, "*"), anyVersion: strings.Split(widened, "*")}
}

func (p pattern) isExact() bool { return len(p.parts) == 1 }

// names reports whether the pattern, as it is written, matches a type.
func (p pattern) names(token string) bool { return matchesType(p.parts, token) }

// covers is names for any version of the API. One object can be declared through each of them,
// so a rule that held for one version alone would be easy to slip past.
func (p pattern) covers(token string) bool { return matchesType(p.anyVersion, token) }

func matchesType(parts []string, token string) bool {
	if !strings.HasSuffix(token, parts[len(parts)-1]) {
		return false // as for most of the thousands of types
	}
	return plan.MatchesParts(parts, token) || plan.MatchesParts(parts, urn.ShortType(token))
}
