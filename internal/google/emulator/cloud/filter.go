package cloud

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// filter reports whether a list shows an item.
type filter func(item tree.Object) bool

const maxFilter = 4096

// parseFilter reads comparisons (=, !=, <, >, <=, >=, :, eq, ne) joined by AND, OR,
// NOT and brackets. As in Google's grammar, OR binds tighter than AND.
func parseFilter(text string) (filter, error) {
	if text == "" {
		return func(tree.Object) bool { return true }, nil
	}
	if len(text) > maxFilter {
		return nil, wire.Invalid("filter", text[:40]+"…", "It is too long.")
	}
	token := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|[()]|!=|<=|>=|[=<>:]|[^\s()=<>:!"']+|\S`)
	p := &filterParser{tokens: token.FindAllString(text, -1)}
	f := p.all()
	if p.bad || len(p.tokens) > 0 {
		return nil, wire.Invalid("filter", text, "Invalid list filter expression.")
	}
	return f, nil
}

// parseJSONFilter reads a filter such as {"projectId":"demo"}, which must have just the given fields.
func parseJSONFilter(text string, fields []string) (filter, error) {
	var wanted map[string]string
	err := json.Unmarshal([]byte(text), &wanted)
	if err != nil || len(wanted) != len(fields) || slices.ContainsFunc(fields, func(field string) bool { return wanted[field] == "" }) {
		return nil, wire.Invalid("filter", text, "It must be a JSON object with "+strings.Join(fields, " and ")+".")
	}
	return func(item tree.Object) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return tree.Text(item[field]) != wanted[field] })
	}, nil
}

type filterParser struct {
	tokens []string
	bad    bool
}

func (p *filterParser) next() string {
	if len(p.tokens) == 0 {
		p.bad = true
		return ""
	}
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	return t
}

func (p *filterParser) accept(token string) bool {
	return len(p.tokens) > 0 && p.tokens[0] == token && p.next() == token
}

func (p *filterParser) all() filter {
	var parts []filter
	for len(p.tokens) > 0 && p.tokens[0] != ")" {
		p.accept("AND")
		parts = append(parts, p.either())
	}
	return func(item tree.Object) bool {
		return !slices.ContainsFunc(parts, func(f filter) bool { return !f(item) })
	}
}

func (p *filterParser) either() filter {
	parts := []filter{p.term()}
	for p.accept("OR") {
		parts = append(parts, p.term())
	}
	return func(item tree.Object) bool {
		return slices.ContainsFunc(parts, func(f filter) bool { return f(item) })
	}
}

func (p *filterParser) term() filter {
	if p.accept("NOT") {
		inner := p.term()
		return func(item tree.Object) bool { return !inner(item) }
	}
	if p.accept("(") {
		inner := p.all()
		p.bad = !p.accept(")") || p.bad
		return inner
	}
	path, operator, operand := p.next(), p.next(), strings.Trim(p.next(), `"'`)
	test := p.comparison(operator, operand)
	return func(item tree.Object) bool { return test(tree.Get(item, path)) }
}

func (p *filterParser) comparison(operator, operand string) func(v any) bool {
	switch operator {
	case "eq", "ne":
		re, err := regexp.Compile("^(?:" + operand + ")$")
		p.bad = p.bad || err != nil
		return func(v any) bool { return re.MatchString(tree.Text(v)) == (operator == "eq") }
	case "=", "!=":
		return func(v any) bool { return equals(tree.Text(v), operand) == (operator == "=") }
	case ":":
		return func(v any) bool {
			return v != nil && (operand == "*" || strings.Contains(tree.Text(v), strings.TrimSuffix(operand, "*")))
		}
	case "<", ">", "<=", ">=":
		return func(v any) bool { return v != nil && strings.Contains(operator, order(tree.Text(v), operand)) }
	}
	p.bad = true
	return nil
}

func equals(text, operand string) bool {
	if prefix, ok := strings.CutSuffix(operand, "*"); ok {
		return strings.HasPrefix(text, prefix)
	}
	return text == operand
}

// order returns the sign that stands between two numbers, or else two texts.
func order(a, b string) string {
	if isNumber(a) && isNumber(b) {
		width := max(len(a), len(b))
		a, b = strings.Repeat("0", width-len(a))+a, strings.Repeat("0", width-len(b))+b
	}
	return []string{"<", "=", ">"}[strings.Compare(a, b)+1]
}
