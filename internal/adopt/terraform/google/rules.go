package google

import (
	_ "embed"
	"net/url"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed types.yaml
var typesFile []byte

// table is types.yaml. Its keys lack the google_ that starts every type.
type table struct {
	// APIs gives the module for the words that a type starts with. The longest start wins, and an empty module is none.
	APIs  map[string]string
	Types map[string]rule
}

// rule says how a Terraform type differs from the general case.
type rule struct {
	// Type is a module, or a token without its package. With a token, the Terraform type's name does not count.
	Type string
	// ID lists templates of the relative name, which are tried before the instance's own id. See fill.
	ID []string
	// Query lists attributes that tell objects of one name apart.
	Query []string
	// Hosted is why the type stays on its provider: always, or if an attribute under When has one of those values.
	Hosted string
	When   map[string][]string
	// Inputs and Issued give the attribute for each input and output that no read shows.
	Inputs, Issued map[string]string
	// Omit lists inputs that the Terraform type never manages.
	Omit []string
	// Also is a second object, which exists if an attribute is set.
	Also *struct{ If, Type, ID, Suffix string }
	// Parent is set if another resource's object shows this one among its inputs.
	Parent *parentRule
}

var rules = sync.OnceValue(func() (t table) {
	if err := yaml.UnmarshalStrict(typesFile, &t); err != nil {
		panic("the built-in types.yaml is damaged: " + err.Error())
	}
	return t
})

// ruleFor returns a type's rule. The three forms of a grant share one, such as project_iam.
func ruleFor(terraformType string) rule {
	key := grantType.ReplaceAllString(terraformType, "${1}_iam")
	return rules().Types[strings.TrimPrefix(key, "google_")]
}

func moduleOf(terraformType string, r rule) string {
	if module, _, _ := strings.Cut(r.Type, ":"); module != "" {
		return module
	}
	words := strings.Split(strings.TrimPrefix(terraformType, "google_"), "_")
	for end := len(words); end > 0; end-- {
		if module, listed := rules().APIs[strings.Join(words[:end], "_")]; listed {
			return module
		}
	}
	return ""
}

func (r rule) applies(attributes value.Object) bool {
	for attribute, values := range r.When {
		if slices.Contains(values, attributes[attribute].Text()) {
			return true
		}
	}
	return len(r.When) == 0
}

// names returns the templates that the attributes can fill.
func (r rule) names(attributes value.Object) (names [][]string) {
	for _, template := range r.ID {
		if segments, ok := fill(template, withShortID(template, attributes)); ok {
			names = append(names, segments)
		}
	}
	return names
}

// withShortID sets a template's attributes from an id that is just their values, such as PROJECT/REGION/ROUTER/NAME.
// Some types keep a project or region that came from the provider's defaults nowhere else.
func withShortID(template string, attributes value.Object) value.Object {
	variables := slices.DeleteFunc(resname.ParseTemplate(template), func(part resname.Part) bool { return part.Var == "" })
	parts := strings.Split(attributes["id"].Text(), "/")
	if len(parts) != len(variables) {
		return attributes
	}
	completed := attributes.Clone()
	for i, variable := range variables {
		given := attributes[strings.TrimLeft(variable.Var, "=%")].Text()
		if given == "" {
			completed[variable.Var] = value.String(parts[i])
		} else if lastSegment(given) != parts[i] {
			return attributes
		}
	}
	return completed
}

func (r rule) query(attributes value.Object) string {
	query := url.Values{}
	for _, attribute := range r.Query {
		if text := attributes[attribute].Text(); text != "" {
			query.Set(attribute, text)
		}
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}

// fill returns the segments of a template, and false if an attribute is unset. A segment is a word, or one of these:
//
//	{a}     the last part of the attribute a, which may be a link; {a.b} is b in the block a
//	{=a}    all of it, as one segment; {%a} if it is percent-encoded
//	{+a}    the relative name in it
func fill(template string, attributes value.Object) (segments []string, ok bool) {
	for word := range strings.SplitSeq(template, "/") {
		if variable, isVariable := strings.CutPrefix(word, "{"); isVariable {
			parts := expand(strings.TrimSuffix(variable, "}"), attributes)
			if len(parts) == 0 || slices.Contains(parts, "") {
				return nil, false
			}
			segments = append(segments, parts...)
		} else {
			segments = append(segments, word)
		}
	}
	return segments, true
}

func expand(variable string, attributes value.Object) []string {
	name := strings.TrimLeft(variable, "=%+")
	if outer, inner, nested := strings.Cut(name, "."); nested {
		name, attributes = inner, block(attributes[outer])
	}
	text := attributes[name].Text()
	switch variable[0] {
	case '=':
		return []string{text}
	case '%':
		plain, _ := url.PathUnescape(text) // what is malformed counts as unset
		return []string{plain}
	case '+':
		return relative(text)
	}
	return []string{lastSegment(text)}
}

// block returns the fields of a block, which a state holds as a list of one.
func block(v value.Value) value.Object {
	if items := v.Items(); len(items) == 1 {
		return items[0].Fields()
	}
	return v.Fields()
}

func pathOf(text string) value.Path {
	path, _ := value.ParsePath(text) // a test parses all that types.yaml has
	return path
}

func paths(dotted []string) (all []value.Path) {
	for _, text := range dotted {
		all = append(all, pathOf(text))
	}
	return all
}
