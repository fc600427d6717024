package policy

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// fileVersion is the newest format of a policy file.
const fileVersion = 1

const quoteIt = "write `require: |`, and the expression indented on the next line"

type file struct {
	Version    int             `yaml:"version"`
	Rules      []ruleSpec      `yaml:"rules"`
	Exemptions []exemptionSpec `yaml:"exemptions"`
}

type ruleSpec struct {
	Name        string   `yaml:"name"`
	Types       []string `yaml:"types"`
	ExceptTypes []string `yaml:"exceptTypes"`
	WithFields  []string `yaml:"withFields"`
	Require     string   `yaml:"require"`
	Message     string   `yaml:"message"`
	Advisory    bool     `yaml:"advisory"`
	// AllowUnknownTypes accepts a type that this project has neither a schema nor a resource of.
	AllowUnknownTypes      bool `yaml:"allowUnknownTypes"`
	AllowProjectExemptions bool `yaml:"allowProjectExemptions"`
}

type exemptionSpec struct {
	Rule      string   `yaml:"rule"`
	Resources []string `yaml:"resources"`
	Stacks    []string `yaml:"stacks"`
	Projects  []string `yaml:"projects"`
	Reason    string   `yaml:"reason"`
}

// origin is where a rule or an exemption is written.
type origin struct {
	source  string // file:line
	imposed bool
}

func (o origin) problem(field, next, format string, args ...any) error {
	return &diag.Error{Source: o.source, Field: field, Cause: fmt.Errorf(format, args...), Next: next}
}

type exemption struct {
	exemptionSpec
	origin
}

type contents struct {
	rules      []*rule
	exemptions []*exemption
}

func parseFile(path string, text []byte, imposed bool) (found contents, err error) {
	if len(bytes.TrimSpace(text)) == 0 { // as a failed copy leaves it, which must not lift its rules in silence
		return found, &diag.Error{Source: path, Cause: errors.New("the file is empty"), Next: "restore its rules, or delete it"}
	}
	document, err := textfile.ParseYAML(path, text)
	if err != nil {
		return found, withQuotingAdvice(err)
	}
	if err := textfile.CheckVersion(path, document, fileVersion); err != nil {
		return found, err
	}
	ruleNodes, exemptionNodes := itemsOf(document, "rules"), itemsOf(document, "exemptions")
	if err := checkNodes(path, text, slices.Concat(ruleNodes, exemptionNodes)); err != nil {
		return found, err
	}
	var decoded file
	if err := textfile.DecodeNode(path, document, &decoded); err != nil {
		return found, err
	}
	originOf := func(node *yaml.Node) origin { return origin{fmt.Sprintf("%s:%d", path, node.Line), imposed} }
	var problems []error
	for i, spec := range decoded.Rules {
		r, err := newRule(spec, originOf(ruleNodes[i]))
		found.rules, problems = append(found.rules, r), append(problems, err)
	}
	for i, spec := range decoded.Exemptions {
		e := &exemption{spec, originOf(exemptionNodes[i])}
		found.exemptions, problems = append(found.exemptions, e), append(problems, e.check())
	}
	return found, errors.Join(problems...)
}

// withQuotingAdvice adds the usual cure, since many a valid expression is not valid as plain YAML.
func withQuotingAdvice(err error) error {
	parts := diag.Parts(err)
	parts.Next = strings.TrimPrefix(parts.Next+"; if the line is a rule's expression, "+quoteIt, "; ")
	return &parts
}

// fieldOf returns the value of a mapping's key, or nil.
func fieldOf(node *yaml.Node, key string) *yaml.Node {
	if node.Kind == yaml.DocumentNode && len(node.Content) > 0 {
		node = node.Content[0]
	}
	if node = textfile.Target(node); node.Kind != yaml.MappingNode {
		return nil
	}
	for _, entry := range textfile.Entries(node) {
		if entry.Key.Value == key {
			return textfile.Target(entry.Value)
		}
	}
	return nil
}

func itemsOf(document *yaml.Node, key string) []*yaml.Node {
	if list := fieldOf(document, key); list != nil && list.Kind == yaml.SequenceNode {
		return list.Content
	}
	return nil
}

// checkNodes finds what YAML would drop in silence: an empty entry, and the ! that starts
// `require: ! inputs.public`, which it takes for a tag, and so turns the rule around.
func checkNodes(path string, text []byte, entries []*yaml.Node) error {
	lines := strings.Split(string(text), "\n")
	for _, entry := range entries {
		if textfile.IsNull(textfile.Target(entry)) {
			return textfile.Problem(path, entry.Line, "", "the entry is empty", "fill it in, or remove its dash")
		}
		node := fieldOf(entry, "require")
		if node == nil || node.Line > len(lines) {
			continue
		}
		line := []rune(lines[node.Line-1])
		written := string(line[min(node.Column-1, len(line)):])
		if node.Anchor != "" {
			written = strings.TrimSpace(strings.TrimPrefix(written, "&"+node.Anchor))
		}
		if strings.HasPrefix(written, "!") {
			return textfile.Problem(path, node.Line, "require", "YAML takes a ! at the start for a tag, and drops it", quoteIt)
		}
	}
	return nil
}

func (e *exemption) check() error {
	switch {
	case e.Rule == "":
		return e.problem("rule", "give the rule's name", "the exemption names no rule")
	case len(e.Resources) == 0:
		return e.problem("resources", "list them as for --target", "the exemption from %s names no resource", e.Rule)
	case strings.TrimSpace(e.Reason) == "":
		return e.problem("reason", "say why the rule does not hold here", "the exemption from %s gives no reason", e.Rule)
	}
	return nil
}
